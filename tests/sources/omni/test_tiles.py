import pytest

from fieldline.demo.omni_standin import tile


def test_a_column_reaches_the_dashboard(site):
    site.dashboard(tile("Revenue", ["users.country", "orders.total"], topic="sales", filters=["orders.status"]))
    assert not site.sync().problems
    assert site.into("view.orders.total") == {"mart.orders.amount_eur aggregation"}
    assert site.into("tile.d1.1.orders.total") == {"view.orders.total identity"}
    assert site.into("dashboard.d1.orders.total") == {"tile.d1.1.orders.total identity"}
    assert site.into("tile.d1.1") == {"view.orders.status filter", "view.users.country group_by"}
    assert site.into("topic.sales") == {"view.orders.user_id join", "view.users.id join"}
    assert site.inputs("tile.d1.1") == {"topic.sales", "view.orders", "view.users"}


def test_a_dashboard_is_described(site):
    attributes = {"folder": "finance/Weekly", "owner": "Finance team", "labels": ["Verified"], "description": "Sums"}
    site.dashboard(tile("Revenue", ["orders.total"]), schedules=["0 9 ? * MON *"], **attributes)
    site.sync()
    board, shown = site.datasets()["dashboard.d1"], site.datasets()["tile.d1.1"]
    assert board.id.namespace == site.url.replace("http", "omni")
    assert (board.title, board.description, board.url) == ("Board d1", "Sums", f"{site.url}/dashboards/d1")
    assert (board.folder, board.owners, board.tags) == (("Finance", "Weekly"), ("Finance team",), ("Verified",))
    assert board.properties == {"model": "Shop", "schedules": "email at 0 9 ? * MON * UTC"}
    assert (shown.title, shown.kind, shown.folder) == ("Revenue", "tile", board.folder)


def test_a_tile_without_a_topic_carries_its_own_joins(site):
    sorts = [{"column_name": "orders.created_at[week]"}]
    site.dashboard(tile("T", ["orders.created_at[week]", "users.country"], sorts=sorts))
    assert not site.sync().problems
    assert site.into("tile.d1.1.orders.created_at[week]") == {"view.orders.created_at transformation"}
    assert site.into("tile.d1.1") == {"view.orders.user_id join", "view.users.id join", "view.orders.created_at sort"}


def test_old_names_and_parameters(site):
    site.add("""
        --- v.view
        extends: [orders]
        dimensions: {status: {aliases: [state]}}
        filters: {window: {type: timestamp, bind_to: [created_at]}, free: {type: string}}
    """)
    site.dashboard(tile("T", ["v.state"], filters=["v.window", "v.free"]))
    assert not site.sync().problems
    assert site.into("tile.d1.1.v.state") == {"view.v.status identity"}
    assert site.into("tile.d1.1") == {"view.v.created_at filter"}


def test_a_field_that_is_gone(site):
    site.dashboard(tile("Old", ["orders.gone", "orders.id"]))
    (problem,) = site.sync().problems
    assert str(problem).startswith("Omni document Board d1 (d1), tile Old: The model has no field orders.gone.")
    assert site.into("tile.d1.1.orders.gone") == set()
    assert site.report.counts["fields_unresolved"] == 1


def calculation(name, operator, *fields):
    operands = [{"type": "field", "field_name": field} for field in fields]
    return {"calc_name": name, "sql_expression": {"type": "call", "operator": operator, "operands": operands}}


def test_calculations(site):
    calculations = [
        calculation("growth", "Omni.OMNI_OFFSET_MULTI", "mean"),
        calculation("mean", "Omni.OMNI_FX_SAFE_DIVIDE", "orders.total", "orders.count"),
        calculation("either", "SqlStdOperatorTable.CASE", "orders.count", "orders.total"),
        calculation("loop", "Omni.OMNI_FX_PLUS", "loop", "orders.total"),
    ]
    site.dashboard(tile("T", ["orders.total", "mean", "growth", "either", "loop"], calculations=calculations))
    site.sync()
    assert site.into("tile.d1.1.mean") == {"view.orders.total transformation", "view.orders.count transformation"}
    assert site.into("tile.d1.1.growth") == {"view.orders.total window", "view.orders.count window"}
    assert site.into("tile.d1.1.either") == {"view.orders.total transformation", "view.orders.count conditional"}
    assert site.into("dashboard.d1.tile_1.mean") == {"tile.d1.1.mean identity"}
    assert site.into("tile.d1.1.loop") == set()
    assert site.causes() == ["circular_reference"]


def test_sql_overrides_the_fields(site):
    sql = """SELECT region, sum(tax) AS total FROM mart.orders
        WHERE {{# orders.id.filter }} day {{/ orders.id.filter }} GROUP BY 1"""
    calculations = [calculation("half", "Omni.OMNI_FX_DIVIDE", "orders.total_0")]
    fields = ["orders.status", "orders.total_0", "half"]
    site.dashboard(tile("T", fields, sql=sql, filters=["orders.id"], calculations=calculations))
    assert not site.sync().problems
    assert site.into("tile.d1.1.total") == site.into("tile.d1.1.half") == {"mart.orders.tax aggregation"}
    assert site.into("tile.d1.1") == {"mart.orders.day filter", "mart.orders.region group_by"}
    assert site.inputs("tile.d1.1") == {"mart.orders"}


def test_sql_with_references(site):
    sql = "SELECT ${users.country}, ${orders.total} / 2 AS half FROM ${sales} WHERE ${orders.status} = 'x'"
    site.dashboard(tile("T", sql=sql))
    assert not site.sync().problems
    assert site.into("tile.d1.1.users.country") == {"view.users.country identity"}
    assert site.into("tile.d1.1.half") == {"view.orders.total transformation"}
    assert site.into("tile.d1.1") == {"view.orders.status filter"}
    assert site.inputs("tile.d1.1") == {"topic.sales", "view.orders", "view.users"}


def test_dbt_sql(site):
    site.add("--- e.view\nschema: omni_dbt\ntable_name: events\ndbt: {name: events, target_schema: prod}")
    site.dashboard(tile("T", sql="SELECT id FROM {{ ref('events') }}", dbtMode=True))
    assert not site.sync().problems
    assert site.into("tile.d1.1.id") == {"prod.events.id identity"}


def test_the_model_knows_the_columns_of_its_tables(site):
    site.dashboard(
        tile("Star", sql="SELECT * FROM mart.users"),
        tile("Join", sql="SELECT country, amount_eur FROM mart.orders o JOIN ${users} u ON o.user_id = u.id"),
        tile("Unknown", sql="SELECT * FROM raw.events"),
    )
    (problem,) = site.sync().problems
    assert (problem.cause, problem.where[-7:]) == ("missing_schema", "Unknown")
    assert site.into("tile.d1.1.country") == site.into("tile.d1.2.country") == {"mart.users.country identity"}
    assert site.into("tile.d1.2.amount_eur") == {"mart.orders.amount_eur identity"}
    site.harvested("CREATE TABLE raw.events (kind text)")
    assert not site.sync().problems
    assert site.into("tile.d1.3.kind") == {"raw.events.kind identity"}


def test_a_tile_whose_sql_is_withheld_is_not_taken_for_its_fields(site):
    site.dashboard(tile("T", ["orders.total"], rewriteSql=False) | {"isSql": True})
    site.sync()
    assert site.causes() == ["withheld_sql"]
    assert not site.inputs("tile.d1.1")


def test_dashboard_filters(site):
    site.add("--- t.view\nschema: s\ndimensions: {a: {}}")
    site.dashboard(
        *[tile("T", ["orders.id"], topic="sales")] * 4,
        tile("Cannot be joined", ["t.a"]),
        tile("SQL", sql="SELECT id FROM mart.orders"),
        filters={"f": {"fieldName": "users.country"}, "stale": {"fieldName": "orders.gone"}},
        metadata={"tileFilterMap": {"2": {"f": False}, "3": {"f": "orders.status"}}, "hiddenTiles": ["4"]},
    )
    (problem,) = site.sync().problems
    assert problem.message == "The model has no field orders.gone."
    rows = [site.into(f"tile.d1.{key}") for key in "123456"]
    assert rows == [{"view.users.country filter"}, set(), {"view.orders.status filter"}, set(), set(), set()]
    assert site.inputs("dashboard.d1") == {f"tile.d1.{key}" for key in "12356"}


def test_a_switch_brings_every_field_that_it_offers(site):
    switch = {"type": "FIELD_SELECTION", "field": "orders.total", "options": [{"value": "orders.count"}]}
    site.dashboard(tile("Sum", ["orders.total"]), tile("Other", ["orders.id"]), filters={"metric": switch})
    site.sync()
    assert site.into("dashboard.d1.orders.count") == {"tile.d1.1.orders.count identity"}


def own_view(name, *, measures=(), **dimensions):
    return {
        "name": name,
        "dimensions": [{"field_name": field, "sql": sql} for field, sql in dimensions.items()],
        "measures": list(measures),
    }


def test_a_workbooks_fields(site):
    paid = {
        "field_name": "paid",
        "aggregate_type": "SUM",
        "original_sql_for_aggregation": "${orders.id}",
        "filters": {"orders.status": {"values": ["x"]}},
    }
    raw = own_view("raw", kind="kind") | {"raw_sql_select": {"sql": "SELECT kind FROM raw.events WHERE ok"}}
    saved = own_view("saved", land='"users.country"') | {"query": {"table": "users", "fields": ["users.country"]}}
    workbook = {"views": [own_view("orders", amount="amount_usd", measures=[paid]), raw, saved]}
    fields = ["orders.paid", "orders.total", "orders.status"]
    site.dashboard(tile("A", fields), tile("B", ["raw.kind"]), tile("C", ["saved.land"]), workbook=workbook)
    site.dashboard(tile("A", ["orders.total"]), identifier="d2")
    assert not site.sync().problems
    assert site.into("tile.d1.1.orders.paid") == {"view.orders.id aggregation", "view.orders.status conditional"}
    assert site.into("tile.d1.1.orders.total") == {"mart.orders.amount_usd aggregation"}
    assert site.into("tile.d1.1.orders.status") == {"view.orders.status identity"}
    assert site.into("tile.d1.2.raw.kind") == {"raw.events.kind identity"}
    assert site.into("tile.d1.2") == {"raw.events.ok filter"}
    assert site.into("tile.d1.3.saved.land") == {"view.users.country identity"}
    assert site.into("tile.d2.1.orders.total") == {"view.orders.total identity"}


def test_a_tiles_own_fields(site):
    models = {
        "q1": {"views": [own_view("orders", own="${id} + 1", twice="${id}", status="other")]},
        "q2": {"views": [own_view("orders", twice="${user_id}")]},
    }
    site.dashboard(
        tile("Own", ["orders.own"]),
        tile("Shared", ["orders.status"]),
        tile("By id", ["orders.twice"], model_extension_id="q2"),
        tile("Unclear", ["orders.twice"]),
        query_models=models,
    )
    site.sync()
    assert site.into("tile.d1.1.orders.own") == {"view.orders.id transformation"}
    assert site.into("tile.d1.2.orders.status") == {"view.orders.status identity"}
    assert site.into("tile.d1.3.orders.twice") == {"view.orders.user_id identity"}
    assert site.into("tile.d1.4.orders.twice") == set()
    assert "ambiguous_field" in site.causes()


@pytest.mark.parametrize("dialect", ["postgres", "snowflake", "bigquery", "mysql", "clickhouse", "tsql", "databricks"])
def test_a_reference_in_sql_keeps_its_kind_at_any_depth(site, dialect):
    site.dialect = dialect
    sql = """WITH a AS (SELECT ${orders.amount} AS v, ${orders.id} + 1 AS w, tax FROM ${orders}) {{! a note }}
        SELECT v, w, tax, ${orders.status} FROM a ORDER BY v;"""
    site.dashboard(tile("T", sql=sql))
    assert not site.sync().problems
    edges = {(source.lower(), target.lower(), kind) for source, target, kind in site.edges()}
    assert {(source.rpartition("orders.")[2], end, kind) for source, end, kind in edges if end.startswith("tile")} == {
        ("amount", "tile.d1.1.v", "identity"),
        ("id", "tile.d1.1.w", "transformation"),
        ("tax", "tile.d1.1.tax", "identity"),
        ("status", "tile.d1.1.orders.status", "identity"),
        ("amount", "tile.d1.1", "sort"),
    }


def test_sql_on_a_topic_sees_the_topics_own_fields(site):
    site.add("--- own.topic\nbase_view: orders\nviews: {orders: {dimensions: {gross: {sql: '${amount} + tax'}}}}")
    site.dashboard(tile("T", sql="SELECT ${orders.gross} AS gross FROM ${own}"))
    assert not site.sync().problems
    assert site.into("tile.d1.1.gross") == {"view.orders.amount transformation", "mart.orders.tax transformation"}


def test_a_star_over_a_query_view(site):
    site.add("--- facts.query.view\nquery: {base_view: orders, fields: {orders.user_id: who, orders.total: spent}}")
    site.dashboard(tile("T", sql="SELECT * FROM ${facts}"))
    assert not site.sync().problems
    assert [field.name for field in site.datasets()["tile.d1.1"].fields] == ["who", "spent"]
    assert site.into("tile.d1.1.spent") == {"view.orders.total identity"}


def test_a_filter_by_another_query(site):
    other = {"type": "query", "field_name": "users.id", "query": tile("", filters=["users.country"])["query"]}
    shown = tile("T", ["orders.id"])
    shown["query"]["filters"] = {"orders.user_id": other}
    site.dashboard(shown)
    assert not site.sync().problems
    assert site.into("tile.d1.1") == {f"view.{name} filter" for name in ("orders.user_id", "users.id", "users.country")}


def test_dashboard_filters_reach_a_composite_topic(site):
    site.add("--- both.composite_topic\ntopics: [sales]\nshared_views: [users]")
    filters = {"a": {"fieldName": "@_shared_views_.users.country"}, "b": {"fieldName": "@other.orders.id"}}
    site.dashboard(tile("T", ["@sales.orders.total"], topic="both", table=""), filters=filters)
    assert not site.sync().problems
    assert site.into("tile.d1.1") == {"view.users.country filter"}


@pytest.mark.parametrize("refuses_export", [False, True])
def test_a_tile_that_comes_without_a_query_is_reported(site, refuses_export):
    site.omni.refuses_export = refuses_export
    site.dashboard(
        {"name": "Targets", "type": "csv", "query": {}},
        {"name": "Heading", "type": "blank", "query": {}},
        tile("Empty tab"),
        tile("Withheld", rewriteSql=False) | {"isSql": True},
    )
    assert sorted(problem.message for problem in site.sync().problems) == [
        "Omni did not send the SQL of the tile.",
        "Omni sent no query for the csv tile Targets, so it has no lineage.",
    ]
