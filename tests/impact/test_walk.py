import random
from itertools import pairwise, product

from fieldline.impact.tree import tree
from fieldline.impact.walk import walk
from fieldline.model import ROW_KINDS, EdgeKind
from tests.support.shop import SHOP, dataset_id, derived, described, save

COLUMNS = "abcd"


def walked(store, name, field=None, **options):
    with store.reading() as connection:
        return walk(connection, dataset_id(name), field, **options)


def effects(impact):
    return {(step.label, step.effect) for step in impact.steps}


def test_a_value_stays_in_its_own_columns(store):
    save(store, SHOP)
    impact = walked(store, "shop.ods.orders", "amount")
    assert effects(impact) == {
        ("shop.dw.sales.total", "value"),
        ("Revenue by day.Total", "value"),
        ("Выручка.Total", "value"),
    }
    assert [dashboard.title for dashboard in impact.dashboards] == ["Выручка"]
    assert impact.owners == ["data-platform", "finance"]
    assert [step.kind for step in impact.steps[-1].path()] == [None, "aggregation", "identity", "identity"]


def test_a_filter_reaches_every_reader_in_its_rows_alone(store):
    save(store, SHOP)
    impact = walked(store, "shop.ods.orders", "status")
    readers = ["shop.dw.sales", "Revenue by day", "Order count", "Выручка", "Operations v1.2"]
    assert effects(impact) == {(reader, "rows") for reader in readers}
    assert not walked(store, "shop.ods.orders", "status", values_only=True).steps


def test_upstream_tells_the_value_from_what_decides_the_rows(store):
    save(store, SHOP)
    assert effects(walked(store, "shop.dw.sales", "total", upstream=True)) == {
        ("shop.ods.orders.amount", "value"),
        ("shop.ods.orders.status", "rows"),
        ("shop.ods.orders.day", "rows"),
        ("shop.ods.orders", "rows"),
    }


def test_what_nothing_reads_or_nobody_knows_has_no_steps(store):
    save(store, SHOP)
    unread, unknown = walked(store, "shop.ods.orders", "note"), walked(store, "nowhere", "x")
    assert (unread.steps, unread.asset.owners) == ([], ("checkout",))
    assert (unknown.steps, unknown.asset.described) == ([], False)


def test_a_retired_derivation_is_no_longer_followed(store):
    save(store, SHOP)
    save(store, [item for item in SHOP if getattr(item, "origin", "") != "tile.rev.1.sql"])
    assert effects(walked(store, "shop.ods.orders", "amount")) == {("shop.dw.sales.total", "value")}


def test_a_count_of_rows_is_not_a_value_of_what_filters_them(store):
    save(store, [derived("b", ("a.x", None, "filter")), derived("c", ("b.", "n", "aggregation"))])
    assert effects(walked(store, "a", "x")) == {("b", "rows"), ("c", "rows")}


def test_a_chain_may_be_longer_than_the_recursion_limit(store):
    save(store, [derived(f"t{n + 1}", (f"t{n}.x", "x", "identity")) for n in range(1200)])
    assert len(tree(walked(store, "t0", "x")).splitlines()) == 1201


def random_derivations(seed):
    rng = random.Random(seed)
    tables = [f"g{seed}_t{number}" for number in range(12)]
    derivations = []
    for output in rng.sample(tables, 10):
        inputs = rng.sample(tables, 2)  # any table, itself too, so there are cycles
        kinds = rng.choices(list(EdgeKind), [4, 4, 2, 2, 2, 1, 1, 0.5, 0.5], k=rng.randint(1, 6))
        edges = [
            (f"{rng.choice(inputs)}.{rng.choice(COLUMNS)}", None if kind in ROW_KINDS else rng.choice(COLUMNS), kind)
            for kind in kinds
        ]
        derivations.append(derived(output, *edges, reads=inputs[:1]))
    return tables, derivations


def plain_search(derivations, starts, upstream, limit):
    """The distance to each `(table, column or None)`."""
    arrows = {((table.name, None), (made.output.name, None)) for made in derivations for table in made.inputs}
    arrows |= {
        ((edge.source.name, edge.source_field), (made.output.name, edge.target_field))
        for made in derivations
        for edge in made.edges
    }
    if upstream:
        arrows = {(target, source) for source, target in arrows}
    distances, distance = dict.fromkeys(starts, 0), 0
    while distance != limit and (met := {far for near, far in arrows if near in distances} - distances.keys()):
        distance += 1
        distances |= dict.fromkeys(met, distance)
    return distances


def expected_steps(derivations, table, column, upstream, limit):
    columns = [(table, name) for name in column or COLUMNS]
    if upstream:
        groups = [("rows", [(table, None)]), ("value", columns)]
    else:
        groups = [("value", columns if column else [*columns, (table, None)])]
    found = {
        node: (effect if node[1] else "rows", distance)
        for effect, starts in groups
        for node, distance in plain_search(derivations, starts, upstream, limit).items()
    }
    return {node: how for node, how in found.items() if how[1]}


def test_it_agrees_with_a_plain_search_on_random_graphs_with_cycles(store):
    graphs = [random_derivations(seed) for seed in range(8)]
    save(store, [item for tables, made in graphs for item in (*made, *(described(t, *COLUMNS) for t in tables[:6]))])
    with store.reading() as connection:
        for tables, derivations in graphs:
            for table, column, upstream, limit in product(tables, [None, "a", "b"], [False, True], [None, 1, 3, 9]):
                impact = walk(connection, dataset_id(table), column, upstream=upstream, depth=limit)
                found = {(step.asset.id.name, step.field or None): (step.effect, step.depth) for step in impact.steps}
                assert found == expected_steps(derivations, table, column, upstream, limit)
                assert len(found) == len(impact.steps) <= len(tree(impact).splitlines()) - 1
                for step in impact.steps:
                    assert all(far.depth == near.depth + 1 for near, far in pairwise(step.path()))
