"""From warehouse columns to the fields of datasets."""

import sqlite3

import pytest

from fieldline.demo.datalens_standin import column, connection, dataset, formula, ql_chart
from tests.support.datalens import SHOP, causes, reconfigured

LAKE = {"namespace": "hive://metastore:9083", "dialect": "hive"}
TRINO = {"namespace": "trino://tr:8443", "dialect": "trino"}


def with_data(entry, **changes):
    return entry | {"data": entry["data"] | changes}


def test_a_column_reaches_the_dashboard(site, workspace):
    assert causes(site.sync()) == []
    assert workspace.edges() == {
        ("shop.mart.orders.region", "dataset.orders.region", "identity"),
        ("shop.mart.orders.amount", "dataset.orders.amount", "aggregation"),
        ("shop.mart.orders.status", "dataset.orders.status", "identity"),
        ("shop.mart.orders.amount", "dataset.orders.share", "aggregation"),
        ("shop.mart.orders.region", "dataset.orders.share", "window"),
        ("dataset.orders.region", "chart.bars.region", "identity"),
        ("dataset.orders.amount", "chart.bars.amount", "identity"),
        ("dataset.orders.status", "chart.bars", "filter"),
        ("chart.bars.region", "dashboard.board.bars.region", "identity"),
        ("chart.bars.amount", "dashboard.board.bars.amount", "identity"),
        ("dataset.orders.region", "dashboard.board", "filter"),
    }
    orders = workspace.datasets()["dataset.orders"]
    assert (orders.id.namespace, orders.url) == ("datalens://acme", "https://datalens.ru/datasets/orders")
    assert [(field.title, field.type, field.role, field.description) for field in orders.fields[:2]] == [
        ("Region", "string", "dimension", "Where it went"),
        ("Revenue", "float", "measure", ""),
    ]


@pytest.mark.parametrize("withheld", [False, True])
def test_joins_filters_and_row_security_decide_rows(site, withheld):
    fields = [
        column("id", "Id"),
        column("name", "Boss", avatar_id="boss"),
        column("team", "Team"),
        column("pay", "Pay"),
    ]
    sides = [
        ({"calc_mode": "direct", "source": "boss_id"}, {"calc_mode": "direct", "source": "id"}),
        ({"calc_mode": "result_field", "field_id": "team"}, {"calc_mode": "formula", "formula": "UPPER([Boss])"}),
    ]
    conditions = [{"left_part": left, "right_part": right} for left, right in sides]
    site.service.withholds_data = withheld
    staff = with_data(
        dataset("staff", "Staff", "pg", "hr.staff", fields),
        source_avatars=[{"id": "main", "source_id": "source"}, {"id": "boss", "source_id": "source"}],
        avatar_relations=[{"left_avatar_id": "main", "right_avatar_id": "boss", "conditions": conditions}],
        obligatory_filters=[{"field_guid": "pay"}],
        rls=[{"field_guid": "team"}],
    )
    assert causes(site.sync(staff)) == []
    deciding = {(source.rpartition(".")[2], kind) for source, target, kind in site.edges("dataset.staff") if not target}
    assert deciding == {(name, "join") for name in ("boss_id", "id", "team", "name")} | {
        ("pay", "filter"),
        ("team", "filter"),
    }


@pytest.mark.parametrize("withheld", [False, True])
def test_no_value_or_secret_reaches_the_store(site, workspace, withheld):
    fields = [
        column("a", "A"),
        formula("f", "F", "IF [A] = 'SECRET1' THEN 987654 END -- SECRET2"),
        formula("broken", "Broken", "[A] = 'SECRET3"),
        column("p", "P", calc_mode="parameter", source="", default_value={"type": "string", "value": "SECRET4"}),
    ]
    sql = "SELECT a FROM t WHERE b = 'SECRET5' AND c = '{{P}}' /* SECRET6 */"
    rule = {"field_guid": "a", "allowed_value": "SECRET7", "subject": {"subject_name": "SECRET8"}}
    filters = [{"field_guid": "a", "default_filters": [{"values": ["SECRET9"]}]}]
    site.service.withholds_data = withheld
    report = site.sync(
        connection("pg", "Warehouse", host="db.example", username="SECRET10", password="SECRET11"),
        with_data(dataset("d", "D", "pg", sql, fields), rls=[rule], obligatory_filters=filters, template_enabled=True),
        reconfigured(ql_chart("q", "Q", "pg", sql, ["a"]), params=[{"name": "P", "defaultValue": "SECRET12"}]),
        reconfigured(site.service.entries["bars"], filters=[{"guid": "status", "filter": {"value": "SECRET13"}}]),
        dataset("yql", "YQL", "pg", "SELECT 'SECRET14' AS a", fields[:1], "YQ"),
    )
    assert causes(report) == ["bad_formula", "unsupported_source"]
    stored = "".join(sqlite3.connect(workspace.folder / "store.db").iterdump())
    assert "IF [A]" in stored
    assert "SECRET" not in stored
    assert "987654" not in stored


@pytest.mark.parametrize(
    ("sql", "names", "expected"),
    [
        (
            "SELECT a AS x, b + 1 AS y FROM t WHERE c > 0;",
            "x y",
            {"a x identity", "b y transformation", "c None filter"},
        ),
        ("SELECT * FROM t;", "a b", {"a a identity", "b b identity"}),
        ("SELECT *, a * 2 AS twice FROM t -- all", "b twice", {"b b identity", "a twice transformation"}),
        ("SELECT a, b + 1 FROM t", "a ?column?", {"a a identity", "b ?column? transformation"}),
    ],
)
def test_subselects_need_no_schemas(site, sql, names, expected):
    assert causes(site.sync(dataset("d", "D", "pg", sql, [column(name, name) for name in names.split()]))) == []
    assert {" ".join(map(str, edge)).removeprefix("shop.public.t.") for edge in site.edges("dataset.d")} == expected


def test_harvested_schemas_settle_what_the_sql_leaves_open(site, workspace):
    workspace.write("ddl.sql", "CREATE TABLE a (id int, x int); CREATE TABLE b (id int, y int)")
    site.configure(sources={"ddl": {"type": "sql_files", "warehouse": "shop", "path": "ddl.sql"}})
    joined = dataset("d", "D", "pg", "SELECT y FROM a JOIN b USING (id)", [column("y", "Y")])
    stale = dataset("stale", "Stale", "pg", "public.a", [column("dropped", "Dropped")])
    assert len(causes(site.sync(joined, stale))) == 1
    assert not any(target for _, target, _ in site.edges("dataset.d"))

    workspace.sync("ddl")
    (problem,) = site.sync().problems
    assert ("shop.public.b.y", "y", "identity") in site.edges("dataset.d")
    assert (problem.cause, problem.where) == ("unknown_column", "dataset 'Stale' (stale)")


def test_a_template_takes_the_parameters_default(site):
    fields = [column("a", "A"), column("p", "year", calc_mode="parameter", source="", default_value=2026)]
    site.sync(with_data(dataset("d", "D", "pg", "mart.sales_{{year}}", fields), template_enabled=True))
    assert site.edges("dataset.d") == {("shop.mart.sales_2026.a", "a", "identity")}


def test_a_broken_field_costs_only_itself(site):
    fields = [
        column("a", "A", cast="integer"),
        column("lost", "Lost", avatar_id="removed"),
        formula("typo", "Typo", "[A] + [a]"),
        formula("x", "X", "[Y] + 1"),
        formula("y", "Y", "[X] + 1"),
        formula("by_guid", "By guid", "", guid_formula="SUM([a])"),
    ]
    report = site.sync(dataset("d", "D", "pg", "s.t", fields))
    assert causes(report) == ["circular_formula", "unknown_field", "unknown_table"]
    assert {edge[1:] for edge in site.edges("dataset.d")} == {
        ("a", "transformation"),
        ("typo", "transformation"),
        ("by_guid", "aggregation"),
    }


def test_formulas_chain_as_deep_as_a_dataset_allows(site):
    chain = [formula(f"f{n}", f"F{n}", f"[F{n + 1}] + [F{n + 1}]") for n in range(1199)]
    assert causes(site.sync(dataset("d", "D", "pg", "s.t", [*chain, column("a", "F1199")]))) == []
    assert ("shop.s.t.a", "f0", "transformation") in site.edges("dataset.d")


@pytest.mark.parametrize(
    ("kind", "address", "table", "expected"),
    [
        ("postgres", {"host": "R1, DB.example", "db_name": "d"}, "t", "postgres://db.example:5432 d.public.t a"),
        ("greenplum", {"host": "gp", "port": "6432", "db_name": "d"}, "S.T", "postgres://gp:6432 d.S.T a"),
        ("clickhouse", {"host": "ch", "port": 8443}, "web..hits", "clickhouse://ch:8443 web.hits a"),
        ("clickhouse", {"host": "ch", "port": 8123, "db_name": "web"}, "hits", "clickhouse://ch:8123 web.hits a"),
        ("mysql", {"host": "my", "port": 3306, "db_name": "crm"}, "t", "mysql://my:3306 crm.t a"),
        ("mssql", {"host": "ms", "port": 1433, "db_name": "CRM"}, "T", "mssql://ms:1433 crm.dbo.t a"),
        ("oracle", {"host": "o", "port": 1521, "db_name": "xe", "username": "hr"}, "t", "oracle://o:1521 xe.HR.T A"),
        ("snowflake", {"account_name": "org-acc", "db_name": "d", "schema": "s"}, "t", "snowflake://org-acc D.S.T A"),
        ("bigquery", {"project_id": "p"}, "d.T", "bigquery p.d.T a"),
        ("trino", {"host": "tr", "port": 8443}, "hive.ods.t", "trino://tr:8443 hive.ods.t a"),
        ("ydb", {"host": "y", "port": 2135, "db_name": "local"}, "dir/T", "ydb://y:2135 local.dir/T a"),
    ],
)  # fmt: skip
def test_connections_give_the_shared_warehouse_names(site, workspace, kind, address, table, expected):
    site.sync(connection("c", "C", kind, **address), dataset("d", "D", "c", table, [column("a", "A")]))
    (edge,) = next(one.edges for one in workspace.derivations() if one.origin == "dataset.d")
    assert " ".join([*edge.source, edge.source_field]) == expected


@pytest.mark.parametrize(
    "settings",
    [
        {"warehouses": {"lake": LAKE, "trino": TRINO | {"catalogs": {"hive": "lake"}}}},
        {"warehouses": {"lake": LAKE}, "connections": {"trino": "lake"}},
        {"warehouses": {"lake": LAKE | {"aliases": ["trino://tr:8443"]}}},
    ],
)  # fmt: skip
def test_a_hive_table_read_through_trino_is_the_hive_table(site, workspace, settings):
    workspace.write("ddl.sql", "CREATE TABLE ods.Visits (Url string) PARTITIONED BY (dt string)")
    site.configure(sources={"ddl": {"type": "sql_files", "warehouse": "lake", "path": "ddl.sql"}}, **settings)
    workspace.sync("ddl")
    report = site.sync(
        connection("tr", "Trino", "trino", host="tr", port=8443),
        dataset("d", "D", "tr", "hive.ods.visits", [column("url", "URL")], "TRINO"),
        ql_chart("q", "Q", "tr", 'SELECT * FROM "hive".ods.visits', ["url"], "trino"),
    )
    assert causes(report) == []
    reads = {
        edge[:2] for one in workspace.derivations() if one.origin in ("dataset.d", "chart.q") for edge in one.edges
    }
    assert reads == {(workspace.datasets()["ods.visits"].id, "url")}
    assert site.edges("chart.q") == site.edges("dataset.d")


def test_an_alias_for_a_host_does_not_take_its_other_engines(site, workspace):
    site.configure({"shop": SHOP["shop"] | {"aliases": ["box"]}})
    site.sync(connection("pg", "Warehouse", "clickhouse", host="box", port=8123))
    assert ("mart.orders.region", "region", "identity") in site.edges("dataset.orders")


@pytest.mark.parametrize("name", ["pg", "Warehouse", "WAREHOUSE"])
def test_an_override_names_the_warehouse(site, name):
    site.configure(
        {"dwh": {"namespace": "duckdb:///dwh.db", "dialect": "duckdb", "database": "dwh"}}, connections={name: "dwh"}
    )
    assert causes(site.sync()) == []
    assert ("dwh.mart.orders.region", "region", "identity") in site.edges("dataset.orders")


def test_an_override_stands_in_for_a_hidden_connection_and_a_typo_is_reported(site):
    site.service.forbidden.add("pg")
    assert causes(site.sync()) == ["missing_entry"]
    site.configure(connections={"pg": "shop", "Werehouse": "shop"})
    assert causes(site.sync()) == ["unknown_connection"]
    assert site.edges("dataset.orders")


def test_a_connection_without_an_address_is_a_problem(site):
    assert causes(site.sync(connection("pg", "Warehouse", "trino", mdb_cluster_id="c1"))) == ["unknown_warehouse"]
    assert site.edges("chart.bars")
    assert not site.edges("dataset.orders")
