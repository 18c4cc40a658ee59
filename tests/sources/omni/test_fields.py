"""From the model's language to columns."""

import pytest


def define(site, definition, section="dimensions", more=""):
    """Adds the field `x` to a view that extends orders."""
    site.add(f"--- v.view\nextends: [orders]\n{more}\n{section}:\n  x: {definition}\n")
    site.sync()
    return {edge.removeprefix("mart.") for edge in site.into("view.v.x")}


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("{}", ["orders.x identity"]),
        ("", ["orders.x identity"]),
        ("""{sql: '"Net Total"'}""", ["orders.Net Total identity"]),
        ("{sql: '${TABLE}.tax'}", ["orders.tax identity"]),
        ("{sql: 'v.tax -- a note'}", ["orders.tax identity"]),
        ("{sql: '${amount} + tax'}", ["orders.amount_eur transformation", "orders.tax transformation"]),
        ("{sql: '${ Orders.Status }'}", ["orders.status identity"]),
        ("{sql: '${users.country}'}", ["users.country identity"]),
        ("{sql: '${created_at[month]}'}", ["orders.created_at transformation"]),
        ("{sql: '${created_at[RAW]}'}", ["orders.created_at identity"]),
        ("""{sql: "'${status}'"}""", []),
        ("{sql: 'CASE WHEN ${id} > 1 THEN ${status} END'}", ["orders.id conditional", "orders.status transformation"]),
        ("{sql: '${status}', groups: [{filter: {is: a}, name: A}], else: B}", ["orders.status transformation"]),
        ("{sql: '${amount}', bin_boundaries: [1, 2]}", ["orders.amount_eur transformation"]),
        (
            "{duration: {sql_start: '${created_at}', sql_end: shipped, intervals: [days]}}",
            ["orders.created_at transformation", "orders.shipped transformation"],
        ),
        (
            "{sql: '${amount}', level_of_detail: {aggregate_type: max, fixed: [users.id]}}",
            ["orders.amount_eur aggregation", "users.id window"],
        ),
        (
            "{sql: '${status}', dynamic_top_n: {n: 3, by: total}}",
            ["orders.status identity", "orders.amount_eur window"],
        ),
        ("{extends: [users.country], label: Land}", ["users.country identity"]),
        (
            "{sql: '(SELECT max(rate) FROM fx.rates WHERE id = ${id})'}",
            ["fx.rates.rate aggregation", "fx.rates.id conditional", "orders.id conditional"],
        ),
        ("{sql: 'tax {{! not net }} + 1'}", ["orders.tax transformation"]),
        ("{sql: '(SELECT max(u.country) FROM ${users} u)'}", ["users.country aggregation"]),
        ("{sql: 'tax > {{ omni_attributes.floor }}'}", ["orders.tax transformation"]),
        ("{sql: '{{ filters.v.created_at.range_start }}'}", []),
        (
            "{sql: '{{#p}} a {{/p}} {{^p}} {{#q}} b {{/q}} {{^q}} c {{/q}} {{/p}}'}",
            ["orders.a identity", "orders.b identity", "orders.c identity"],
        ),
        (
            "{sql: '{{# v.f.filter }} a {{/ v.f.filter }} {{^ v.f.filter }} b > 0 {{/ v.f.filter }}'}",
            ["orders.a transformation", "orders.b transformation"],
        ),
    ],
)
def test_dimensions(site, definition, expected):
    assert define(site, definition) == set(expected)
    assert not site.report.problems


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("{aggregate_type: count}", []),
        ("{aggregate_type: count_distinct, sql: '${id}'}", ["orders.id aggregation"]),
        ("{sql: '${total} / NULLIF(${count}, 0)'}", ["orders.amount_eur aggregation"]),
        ("{sql: 'SUM(${amount} - tax)'}", ["orders.amount_eur aggregation", "orders.tax aggregation"]),
        (
            "{aggregate_type: count, filters: {status: {is: paid}, users.country: {is: FI}}}",
            ["orders.status conditional", "users.country conditional"],
        ),
        (
            "{aggregate_type: count, filters: {user_id: {field_name_in_query: users.id, "
            "query_structure: {filters: {users.country: {is: FI}}}}}}",
            ["orders.user_id conditional", "users.id conditional", "users.country conditional"],
        ),
        (
            "{aggregate_type: sum_distinct_on, sql: tax, custom_primary_key_sql: '${id}'}",
            ["orders.tax aggregation", "orders.id conditional"],
        ),
        (
            "{sql: 'SUM(${total})', window: {partition_by: [status], order_by: [{field: created_at}]}}",
            ["orders.amount_eur aggregation", "orders.status window", "orders.created_at window"],
        ),
        ("{extends: [orders.total], sql: tax}", ["orders.tax aggregation"]),
    ],
)
def test_measures(site, definition, expected):
    assert define(site, definition, "measures") == set(expected)
    assert not site.report.problems


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("{sql: '${nope}'}", "dangling_reference"),
        ("{sql: '${nope.id}'}", "dangling_reference"),
        ("{sql: '@{nope}'}", "dangling_reference"),
        ("{sql: '{{ filters.v.nope.value }}'}", "dangling_reference"),
        ("{extends: [orders.nope]}", "dangling_reference"),
        ("{sql: '${old}'}\n  old: {ignored: true}", "dangling_reference"),
        ("{sql: '${x} + tax'}", "circular_reference"),
        ("{sql: '${y} + tax'}\n  y: {sql: '${x} + fee'}", "circular_reference"),
        ("{extends: [x]}", "circular_reference"),
        ("{sql: 'CASE WHEN'}", "syntax"),
        ("{sql: ''}", "withheld_sql"),
        ("{sql: '[REDACTED]'}", "withheld_sql"),
    ],
)
def test_a_broken_field_is_a_problem_and_no_edge(site, definition, cause):
    assert define(site, definition) == set()
    assert site.causes() == [cause]
    assert site.report.problems[0].where == "Omni model Shop, view v"
    assert site.into("view.v.total") == {"mart.orders.amount_eur aggregation"}


def test_a_problem_names_the_field_that_has_it(site):
    define(site, "{sql: '${nope}'}\n  y: {sql: '${x} + 1'}\n  z: {sql: 'a +'}")
    assert [problem.message[:34] for problem in site.report.problems] == [
        "In v.x: The model has no field v.n",
        "In v.z: An expression does not par",
    ]


def test_a_chain_past_the_limit_is_refused(site):
    chain = "".join(f"\n  f{at}: {{sql: '${{f{at + 1}}} + 1'}}" for at in range(300))
    assert define(site, "{sql: '${f0}'}" + chain + "\n  f300: {}") == set()
    assert site.causes() == ["too_large"]


def test_constants(site):
    site.add("--- model\nconstants: {Net: {value: '${amount} - tax'}}")
    assert define(site, "{sql: '@{net}'}") == {"orders.amount_eur transformation", "orders.tax transformation"}


def test_a_parameter_that_chooses_a_column(site):
    parameter = "filters: {by: {type: column, suggestion_list: [{value: region}, {value: channel}]}}"
    edges = define(site, "{sql: '{{ filters.v.by.value }}'}", more=parameter)
    assert edges == {"orders.region identity", "orders.channel identity"}
    assert "by" not in [field.name for field in site.datasets()["view.v"].fields]


def test_inherited_fields_use_the_heirs_overrides_and_table(site):
    site.add("""
        --- base.view
        template: true
        dimensions: {net: {sql: "${base.gross} - tax"}, gross: {}}
        --- refunds.view
        extends: [base]
        schema: mart
        table_name: refunds
        dimensions: {gross: {sql: refunded}}
    """)
    assert not site.sync().problems
    assert site.into("view.refunds.net") == {"mart.refunds.refunded transformation", "mart.refunds.tax transformation"}
    assert "view.base" not in site.datasets()


def test_names_that_yaml_would_take_for_other_things(site):
    site.add("--- on.view\nschema: 2020\ndimensions:\n  no:\n  2020: {}\n  1e3: {}\n  null: {}\n")
    site.sync()
    assert [field.name for field in site.datasets()["view.on"].fields] == ["no", "2020", "1e3", "null"]
    assert site.into("view.on.no") == {"2020.on.no identity"}


def test_a_dimension_and_a_measure_of_one_name(site):
    assert define(site, "{}", more="measures: {x: {aggregate_type: count}}") == {"orders.x identity"}
    assert site.causes() == ["ambiguous_field"]


def test_fields_are_described(site):
    views = [{"name": "orders", "dimensions": [{"field_name": "status", "data_type": "STRING"}]}]
    site.omni.topics = {"Shop": {"sales": {"views": views}}}
    site.harvested("CREATE TABLE mart.users (id bigint, country text)")
    site.sync()
    datasets = site.datasets()
    fields = {field.name: field for field in datasets["view.orders"].fields}
    assert (fields["amount"].title, fields["amount"].description) == ("Amount", "In euros")
    assert (fields["total"].role, fields["total"].type, fields["status"].type) == ("measure", "number", "string")
    assert [field.type.lower() for field in datasets["view.users"].fields] == ["bigint", "text"]
    (derivation,) = (one for one in site.workspace.derivations("omni") if one.output == datasets["view.orders"].id)
    assert derivation.expressions == {"amount": "amount_eur", "count": "COUNT(*)", "total": "SUM(${amount})"}


def test_a_subquery_in_a_field_does_not_decide_the_views_rows(site):
    assert "users.country conditional" in define(
        site, "{sql: \"id IN (SELECT id FROM mart.users WHERE country = 'x')\"}"
    )
    assert site.into("view.v") == set()


def test_a_dangling_filter_names_its_measure(site):
    define(site, "{aggregate_type: count, filters: {gone: {is: 1}}}", "measures")
    assert [problem.message for problem in site.report.problems] == ["In v.x: The model has no field v.gone."]


def test_a_measures_filter_by_a_query_does_not_decide_the_views_rows(site):
    site.add("--- vip.query.view\nsql: SELECT id FROM mart.users WHERE country = 'x'\ndimensions: {id: {}}")
    edges = define(site, "{aggregate_type: count, filters: {user_id: {field_name_in_query: vip.id}}}", "measures")
    assert "users.country conditional" in edges
    assert site.into("view.v") == set()
