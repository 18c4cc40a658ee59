import time
from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select

from fieldline.harvest import Harvest
from fieldline.model import Field, Problem
from fieldline.store import graph, tables
from fieldline.store.changes import apply
from tests.support.graphs import copying, harvest_of, save, table

FOUR = [copying(f"{name}.sql", "raw", name, "id") for name in "abcd"]


def derivations(store):
    with store.reading() as connection:
        return [derivation for _, derivation in graph.live_derivations(connection)]


def datasets(store):
    with store.reading() as connection:
        return list(graph.described_datasets(connection))


def test_only_a_real_change_counts(store):
    assert save(store, "etl", *FOUR).counts == {"derivations_changed": 4}
    assert save(store, "etl", *reversed(FOUR)).counts == {}
    changes = save(store, "etl", *FOUR[:2], copying("c.sql", "raw", "c", "id", "name"))
    assert changes.counts == {"derivations_changed": 1, "derivations_retired": 1}


def test_losing_over_half_is_held_until_accepted(store):
    save(store, "etl", *FOUR)
    new = copying("e.sql", "raw", "e", "id")
    for _ in range(2):
        assert save(store, "etl", FOUR[0], new).held == ["b.sql", "c.sql", "d.sql"]
        assert derivations(store) == [*FOUR, new]
    assert not save(store, "etl", FOUR[0], new, accept_removals=True).held
    assert derivations(store) == [FOUR[0], new]


def test_a_new_filter_explains_a_loss_but_not_an_empty_listing(store):
    save(store, "etl", *FOUR, scope="all")
    assert save(store, "etl", scope="narrow").held
    assert not save(store, "etl", FOUR[0], scope="narrow", complete=False).counts
    assert not save(store, "etl", FOUR[0], scope="narrow").held
    assert derivations(store) == FOUR[:1]


def test_an_origin_that_could_not_be_read_keeps_what_it_gave(store):
    save(store, "etl", *FOUR)
    harvest = harvest_of(*FOUR[1:])
    harvest.spare("a.sql", Problem("unreadable_file", "Locked.", "Unlock it."))
    with store.writing() as connection:
        apply(connection, "etl", harvest)
    assert derivations(store) == FOUR


def test_retiring_removes_only_that_sources_claim(store):
    harvested = table("orders", "id", "amount", owners=("sales",))
    implied = table("orders", Field("id", "int", "The key."), description="All orders.", inferred=True)
    save(store, "a_etl", implied)
    save(store, "catalog", harvested)
    (merged,) = datasets(store)
    assert merged.fields == (Field("id", "text", "The key."), Field("amount", "text"))
    assert (merged.description, merged.owners) == ("All orders.", ("sales",))
    save(store, "catalog", accept_removals=True)
    assert datasets(store) == [implied]


def test_origins_age_out_unless_the_source_is_failing(store):
    def run(*items, **options):
        harvest = harvest_of(*items, complete=False, max_age=timedelta(days=100), **options)
        with store.writing() as connection:
            apply(connection, "log", harvest)

    long_ago = time.time() - timedelta(days=101).total_seconds()
    run(*FOUR[:2], seen_at={"a.sql": long_ago, "b.sql": long_ago})
    run(FOUR[0], failure="The log is unreadable.")
    assert derivations(store) == FOUR[:2]
    run()
    assert derivations(store) == FOUR[:1]


def test_changed_columns_are_recorded(store):
    save(store, "catalog", table("orders", "id", "note", "amount"))
    save(store, "catalog", table("orders", "id", Field("amount", "numeric"), "added"))
    with store.reading() as connection:
        rows = connection.execute(select(tables.column_changes.c["field", "old_type", "new_type"])).all()
    assert set(rows) == {("note", "text", None), ("amount", "text", "numeric"), ("added", None, "text")}


names = st.sampled_from(["a", "B", "ü", "x.y", "%_'"])
listing = st.dictionaries(st.tuples(names, names), st.tuples(names, st.sets(names)), max_size=5)


@settings(max_examples=25)
@given(history=st.lists(st.tuples(st.sampled_from(["one", "two"]), listing), min_size=1, max_size=4))
def test_the_graph_is_each_sources_last_listing_whatever_came_before(store, history):
    expected = {}
    for source, found in [("one", {}), ("two", {}), *history]:
        made = [copying(origin, read, target, *columns) for (origin, target), (read, columns) in found.items()]
        harvest = harvest_of(*made) if made else Harvest()
        for derivation in made:
            harvest.add(derivation.origin, table(derivation.output.name, "id"))
        with store.writing() as connection:
            apply(connection, source, harvest, accept_removals=True)
        expected[source] = sorted(made, key=lambda derivation: (derivation.origin, derivation.output))

    live = [*expected["one"], *expected["two"]]
    assert derivations(store) == live
    assert {dataset.id for dataset in datasets(store)} == {derivation.output for derivation in live}
    with store.reading() as connection:
        indexed = connection.scalar(select(func.count()).select_from(tables.edges))
    assert indexed == sum(len(derivation.edges) + len(derivation.inputs) for derivation in live)
