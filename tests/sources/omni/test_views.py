"""Where a view's rows come from."""

import pytest

from fieldline.sources.omni.reading.model_yaml import read_model


def test_a_sql_view(site):
    site.add("""
        --- mart/spend.query.view
        schema: mart
        sql: |
          SELECT o.user_id, SUM(o.amount_eur) AS "orders.spend", MAX(c.name) AS campaign
          FROM ${orders} o JOIN campaigns c ON c.id = o.campaign_id
          WHERE {{# spend.day.filter }} o.created_at {{/ spend.day.filter }}
          GROUP BY 1;
        dimensions: {user_id: {}, spend: {sql: '"orders.spend"'}, campaign: {}, gone: {}}
    """)
    site.sync()
    assert site.into("view.spend.spend") == {"mart.orders.amount_eur aggregation"}
    assert site.into("view.spend.campaign") == {"public.campaigns.name aggregation"}
    assert site.into("view.spend") == {
        "mart.orders.campaign_id join",
        "public.campaigns.id join",
        "mart.orders.created_at filter",
        "mart.orders.user_id group_by",
    }
    assert [problem.message for problem in site.report.problems] == ["Column gone is not in the view spend."]


def test_a_star_passes_columns_on_without_a_schema(site):
    site.add("--- recent.query.view\nsql: SELECT * FROM raw.events WHERE day > 1;\ndimensions: {kind: {}}")
    assert not site.sync().problems
    assert site.into("view.recent.kind") == {"raw.events.kind identity"}


def test_a_query_view_and_one_on_top_of_it(site):
    site.add("""
        --- facts.query.view
        query:
          fields: {users.country: land, orders.total: spend, "orders.created_at[month]": month}
          base_view: orders
          topic: sales
          filters: {orders.status: {is: paid}}
        dimensions: {land: {}, spend: {}}
        --- top.query.view
        sql: SELECT max(spend) AS best FROM ${facts}
        dimensions: {best: {}}
    """)
    assert not site.sync().problems
    assert site.into("view.facts.month") == {"mart.orders.created_at transformation"}
    assert site.into("view.top.best") == site.into("view.facts.spend") == {"mart.orders.amount_eur aggregation"}
    assert site.into("view.top") == site.into("view.facts")
    assert site.into("view.facts") == {
        "mart.orders.status filter",
        "mart.orders.user_id join",
        "mart.users.id join",
        "mart.users.country group_by",
        "mart.orders.created_at group_by",
    }


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("sql: SELECT a FROM ${v}", "circular_reference"),
        ("query: {base_view: v, fields: {v.a: a}}", "circular_reference"),
        ("extends: [v]", "circular_reference"),
        ("extends: [nope]", "dangling_reference"),
        ("sql: SELECT a FROM ${nope}", "dangling_reference"),
        ("sql: SELECT a FROM {{ omni_attributes.tenant }}.t", "template"),
        ("uploaded_table_name: targets.csv::1a34", "uploaded_file"),
        ("schema: omni_dbt_marts", "virtual_schema"),
        ("label: Nothing", "no_table"),
    ],
)
def test_a_view_without_a_source(site, source, cause):
    site.add(f"--- v.view\n{source}\ndimensions: {{a: {{}}}}")
    site.sync()
    assert site.causes() == [cause]
    assert site.into("view.v.a") == set()


def test_a_chain_of_views_past_the_limit_is_refused(site):
    for at in range(60):
        select = f"SELECT * FROM ${{v{at + 1}}}"
        site.add(f"--- v{at}.view\nsql: {select} UNION {select}\ndimensions: {{id: {{}}}}")
    site.add("--- v60.view\nextends: [users]")
    site.sync()
    assert "too_large" in site.causes()
    assert site.into("view.v45.id") == {"mart.users.id identity"}


DBT = """
    --- omni_dbt_marts/events.view
    schema: omni_dbt_marts
    dimensions: {id: {}}
    dbt: {name: events, target_schema: prod, config: {schema: marts}}
"""


def test_dbt_schemas(site):
    site.add(DBT)
    site.sync()
    assert site.into("view.events.id") == {"prod_marts.events.id identity"}
    site.harvested("CREATE TABLE marts.events (id int)")
    site.sync()
    assert site.into("view.events.id") == {"marts.events.id identity"}
    site.sync(connections={"Production": {"warehouse": "dwh", "schemas": {"OMNI_DBT_MARTS": "lake.gold"}}})
    assert site.into("view.events.id") == {"lake.gold.events.id identity"}


def test_a_dynamic_schema(site):
    site.add(
        "--- model\ndynamic_schemas: {tenant: {from_schema: acme}}\n--- t.view\nschema: tenant\ndimensions: {a: {}}"
    )
    site.sync()
    assert site.into("view.t.a") == {"acme.t.a identity"}


def test_a_views_catalog_wins_over_the_mapping_which_wins_over_omni(site):
    site.omni.connections[0].database = "reported"
    site.add("--- t.view\ncatalog: own\nschema: s\ndimensions: {a: {}}")
    site.sync()
    assert site.into("view.users.id") == {"reported.mart.users.id identity"}
    site.sync(connections={site.omni.connections[0].id: {"warehouse": "dwh", "database": "mapped"}})
    assert site.into("view.users.id") == {"mapped.mart.users.id identity"}
    assert site.into("view.t.a") == {"own.s.t.a identity"}


@pytest.mark.parametrize(
    ("dialect", "column"),
    [
        ("snowflake", "SHOP.MART.ORDERS.AMOUNT_EUR"),
        ("mysql", "mart.orders.amount_eur"),
        ("bigquery", "mart.orders.amount_eur"),
        ("clickhouse", "mart.orders.amount_eur"),
        ("databricks", "mart.orders.amount_eur"),
        ("tsql", "mart.orders.amount_eur"),
    ],
)
def test_names_meet_those_of_the_warehouse(site, dialect, column):
    site.dialect = dialect
    site.add("--- q.query.view\nsql: SELECT orders.amount_eur AS a FROM ${orders}\ndimensions: {a: {}}")
    assert not site.sync().problems
    assert site.into("view.orders.amount") == site.into("view.q.a") == {f"{column} identity"}
    site.harvested("CREATE TABLE mart.orders (id int, user_id int, status int, created_at int, amount_eur int)")
    assert not site.sync().problems
    assert site.into("view.orders.amount") == {f"{column} identity"}
    assert site.datasets()["view.orders"].fields[0].type


def test_harvested_schemas_settle_letter_case_and_missing_columns(site):
    site.dialect = "snowflake"
    site.harvested('CREATE TABLE shop."mart"."users" ("id" int)'.replace("shop", "SHOP"))
    site.add("--- mart/users.view\ncatalog: SHOP\nschema: mart\ndimensions: {id: {}, country: {}}")
    site.sync()
    assert site.into("view.users.id") == {"SHOP.mart.users.id identity"}
    assert site.into("view.users.country") == set()
    assert site.causes() == ["unknown_column"]


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        ({"files": {"S/t.view": "schema: S"}}, "t"),
        ({"files": {"omni/m/A & B/t.query.view.yaml": "sql: x"}}, "t"),
        ({"files": {"S/t.view": "\ufefflabel: T\r\n# Reference this view as s__t\r\nschema: S"}}, "s__t"),
        ({"files": {"S/t.view": "# Reference this view as old"}, "viewNames": {"S/t.view": "s__t"}}, "s__t"),
        ({"files": {"S/t.view": ""}, "viewNames": {"s__t": "S/t.view"}}, "s__t"),
    ],
)
def test_view_names(answer, name):
    assert list(read_model(answer).layer.views) == [name]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize("text", ["a: [", "- a list", "text", "[" * 5000, BOMB, "a: \x00"], ids=range(6))
def test_an_unreadable_file_keeps_its_view(site, text):
    site.sync()
    site.model.files["mart/users.view"] = text
    assert "unreadable_file" in {problem.cause for problem in site.sync().problems}
    assert site.into("view.users.id") == {"mart.users.id identity"}


def test_templates_and_constants_in_a_tables_name(site):
    site.add("""
        --- model
        constants: {year: {value: y2026}}
        --- fixed.view
        {schema: mart, table_name: "sales_@{year}", dimensions: {id: {}}}
        --- own.view
        {schema: "{{ omni_attributes.tenant }}", dimensions: {id: {}}}
    """)
    site.sync()
    assert site.into("view.fixed.id") == {"mart.sales_y2026.id identity"}
    assert (site.causes(), site.inputs("view.own")) == (["template"], set())
    mapping = {"warehouse": "dwh", "schemas": {"{{ omni_attributes.tenant }}": "acme"}}
    assert not site.sync(connections={"Production": mapping}).problems
    assert site.into("view.own.id") == {"acme.own.id identity"}
