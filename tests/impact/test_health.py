from fieldline.impact import health
from fieldline.model import Field
from fieldline.store.outbox import Outbox
from tests.support.shop import SHOP, derived, described, save


def test_a_dropped_column_keeps_its_dashboards_after_its_edges_have_gone(store):
    rest = SHOP[1:]
    save(store, [SHOP[0]], "tables")
    save(store, rest)
    save(store, [described("shop.ods.orders", "id", Field("status", "int"), "day", "extra")], "tables")
    save(store, [*rest, derived("shop.dw.sales", ("shop.ods.orders.id", "orders", "aggregation"))])
    with store.reading() as connection:
        changes = health.schema_changes(connection)
    assert [(change["field"], sorted(one["label"] for one in change["dashboards"])) for change in changes] == [
        ("amount", ["Выручка"]),
        ("note", []),
        ("status", ["Operations v1.2", "Выручка"]),
        ("extra", []),
    ]


def test_coverage_counts_a_filter_as_a_reader(store):
    save(store, SHOP)
    with store.reading() as connection:
        coverage = health.coverage(connection)
    unread = {entry["dataset"]["name"]: entry["fields"] for entry in coverage["unread"]}
    assert unread == {"shop.ods.orders": ["note"], "shop.dw.sales": ["day"]}
    expected = {"tables": 2, "tables_with_owner": 2, "tables_with_rules": 0, "columns": 8, "columns_unread": 2}
    assert expected.items() <= coverage["counts"].items()


def test_the_backlog_is_that_of_each_destination(store):
    save(store, SHOP)
    with Outbox(store, "openlineage http://receiver") as outbox:
        first, second, *_ = next(outbox.datasets())
        outbox.accept(first)
        outbox.refuse(second, "too large")
    expected = {"pending": len(SHOP) - 2, "refused": 1, "reasons": ["too large"]}
    assert health.deliveries(store) == [{"type": "openlineage", "address": "http://receiver", **expected}]


def test_a_real_run_gives_its_share_resolved_and_its_problems(workspace):
    workspace.write("etl/good.sql", "CREATE TABLE b AS SELECT x FROM a")
    workspace.write("etl/bad.sql", "INSERT INTO c SELECT FROM WHERE (")
    workspace.configure(
        warehouses={"shop": {"namespace": "postgres://db:5432", "dialect": "postgres"}},
        sources={"etl": {"type": "sql_files", "warehouse": "shop", "path": "etl/*.sql"}},
    )
    workspace.sync("etl")
    (source,), (cause,) = workspace.read(health.sources), workspace.read(health.problems)
    assert (source["objects"], source["resolved"], source["failure"]) == (2, 1, "")
    assert (cause["count"], cause["examples"][0]["where"]) == (1, "etl/bad.sql")
