"""From datasets and queries to charts and dashboards."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldline.demo.datalens_standin import (
    column,
    connection,
    dashboard,
    dataset,
    entry,
    formula,
    ql_chart,
    wizard_chart,
)
from fieldline.sources.datalens.entries import Entry
from fieldline.sources.datalens.reading.entries import read_row
from tests.support.datalens import causes, reconfigured, slotted, small_shop


@pytest.fixture(params=["stored", "slotted", "from the getter"])
def traced(request, site):
    """The edges of a wizard chart with this config, in each way that it can arrive."""

    def trace(*others, problems=(), **config):
        chart = reconfigured(wizard_chart("c", "C", "orders", []), **config)
        if request.param == "slotted":
            chart["data"] = slotted(json.loads(chart["data"]["shared"]))
        site.service.withholds_data = request.param == "from the getter"
        assert causes(site.sync(chart, *others)) == list(problems)
        return {" ".join(map(str, edge)).removeprefix("dataset.") for edge in site.edges("chart.c")}

    return trace


def item(guid, dataset_id="orders", **more):
    return {"guid": guid, "datasetId": dataset_id, **more}


def drawn(*items):
    return {"id": "line", "placeholders": [{"id": "x", "items": list(items)}]}


def update(action, field):
    return {"action": action, "field": field}


def test_only_what_is_drawn_counts(traced):
    levels = item("levels", type="PSEUDO", data_type="hierarchy", fields=[item("region")])
    coloured = item("amount", backgroundSettings={"enabled": True, "colorFieldGuid": "share"})
    assert traced(
        visualization=drawn(levels, coloured, {"type": "PSEUDO", "title": "Measure Names"}),
        sort=[item("amount")],
        filters=[item("status", disabled=True)],
        hierarchies=[{"fields": [item("status")]}],
        datasetsPartialFields=[[item("status")]],
        updates=[update("add_field", formula("unused", "Unused", "[Gone]"))],
    ) == {
        "orders.region region identity",
        "orders.amount amount identity",
        "orders.share share identity",
        "orders.amount None sort",
    }


def test_layers_have_their_own_slots(traced):
    layers = [
        drawn(item("region")) | {"commonPlaceholders": {"tooltips": [item("amount")]}},
        drawn(item("region")) | {"commonPlaceholders": {"filters": [item("status")]}},
    ]
    assert traced(visualization={"id": "geolayer", "layers": layers}, colors=[item("share")]) == {
        "orders.region region identity",
        "orders.amount amount identity",
        "orders.status None filter",
    }


def test_local_fields_lead_to_the_datasets_fields_or_to_columns(traced):
    updates = [
        update("add_field", formula("net", "Net", "[Revenue] * 2")),
        update("add", column("tax", "Tax", aggregation="sum")),
        update("update_field", {"guid": "net", "formula": "[Revenue] - [Tax]"}),
        update("add_field", formula("late", "Late", "IF [Status] = 'late' THEN [Net] END")),
        update("update_field", {"guid": "never added", "title": "Status"}),
    ]
    assert traced(visualization=drawn(item("late")), filters=[item("net")], updates=updates) == {
        "orders.status late conditional",
        "orders.amount late transformation",
        "shop.mart.orders.tax late aggregation",
        "orders.amount None filter",
        "shop.mart.orders.tax None filter",
    }


def test_a_chart_may_change_the_datasets_own_fields(traced):
    updates = [
        update("update_field", {"guid": "region", "calc_mode": "formula", "formula": "UPPER([Status])"}),
        update("update_field", {"guid": "amount", "aggregation": "avg"}),
    ]
    assert traced(visualization=drawn(item("region"), item("amount"), item("share")), updates=updates) == {
        "orders.status region transformation",
        "orders.amount amount aggregation",
        "orders.share share identity",
        "orders.status share window",
    }


def test_several_datasets_keep_equal_guids_apart(traced):
    plans = dataset("plans", "Plans", "pg", "mart.plans", [column("area", "Area"), column("amount", "Plan")])
    link = {"fields": {"orders": {"field": {"guid": "region"}}, "plans": {"field": {"guid": "area"}}}}
    assert traced(
        plans,
        datasetsIds=["orders", "plans"],
        visualization=drawn(item("region"), item("amount"), item("amount", "plans")),
        filters=[item("region")],
        links=[link],
    ) == {
        "orders.region region identity",
        "orders.amount amount identity",
        "plans.amount plans.amount identity",
        *(f"{field} None {kind}" for field in ("orders.region", "plans.area") for kind in ("join", "filter")),
    }


def test_fields_that_are_gone_give_problems_and_no_edges(traced):
    other = dataset("other", "Other", "pg", "s.t", [column("region", "Region")])
    assert traced(
        other,
        visualization=drawn(item("dropped"), item("status"), item("region", "other"), item("amount")),
        updates=[update("delete_field", {"guid": "status"})],
        problems=["unknown_field"] * 3,
    ) == {"orders.amount amount identity"}


def test_the_first_version_embeds_its_dataset(site):
    config = {"dataset": {"id": "orders"}, "visualization": drawn({"guid": "region"})}
    site.sync(entry("c", "C", "widget", "graph_wizard", {"shared": json.dumps(config)}))
    assert site.edges("chart.c") == {("dataset.orders.region", "region", "identity")}


@pytest.mark.parametrize(
    ("kind", "sql", "shown", "expected"),
    [
        ("postgres", "SELECT a, b FROM t WHERE c in {{p}} AND c IN ({{p}}) LIMIT {{n}}", ["a"], {"a a", "c None"}),
        ("postgres", "SELECT a, b FROM t WHERE c LIKE '%{{p}}%' OR c > {{day_from}}", [], {"a a", "b b", "c None"}),
        ("postgres", "SELECT count(a), avg(b) FROM t", ["avg", "count"], {"a count", "b avg"}),
        ("postgres", "SELECT * FROM t", ["a"], {"a a"}),
        ("clickhouse", "SELECT sum(a), max(b), 1 FROM t", ["max(b)", "sum(a)"], {"a sum(a)", "b max(b)"}),
        ("mssql", "SELECT TOP {{n}} a FROM t", ["a"], {"a a"}),
    ],
)  # fmt: skip
def test_ql_charts(site, kind, sql, shown, expected):
    assert causes(site.sync(connection("c", "C", kind, host="h"), ql_chart("q", "Q", "c", sql, shown, kind))) == []
    assert {f"{source.rpartition('.')[2]} {target}" for source, target, _ in site.edges("chart.q")} == expected


@pytest.mark.parametrize(
    ("sql", "kind", "cause"),
    [
        ("SELECT t.x AS a, t.y AS a FROM t", "postgres", "unknown_column"),
        ("SELECT b + 1 FROM t", "postgres", "unknown_column"),
        ("SELECT a FROM (", "postgres", "syntax"),
        ("rate(requests[5m])", "promql", "unsupported_source"),
    ],
)
def test_a_ql_column_is_never_guessed(site, sql, kind, cause):
    assert causes(site.sync(ql_chart("q", "Q", "pg", sql, ["a"], kind))) == [cause]
    assert not site.edges("chart.q")


@pytest.mark.parametrize("withheld", [False, True])
def test_an_editor_chart_depends_on_whole_datasets(site, workspace, withheld):
    data = {"meta": json.dumps({"links": {"sales": "orders"}}), "prepare": "module.exports = {};"}
    site.service.withholds_data = withheld
    assert causes(site.sync(entry("e", "E", "widget", "d3_node", data), dashboard("d", "D", {"Tab": ["e"]}))) == []
    found = {one.origin: ({used.name for used in one.inputs}, one.edges) for one in workspace.derivations()}
    assert (found["chart.e"], found["dashboard.d"]) == (({"dataset.orders"}, set()), ({"chart.e"}, set()))


def test_a_dashboard_has_its_tabs_selectors_and_each_chart_once(site, workspace):
    board = dashboard("d", "D", {"One": ["bars", "bars"], "Two": ["bars", "deleted"]}, [("orders", "dropped")])
    stale = {"datasetId": "orders", "datasetFieldId": "amount"}
    group = [
        {"sourceType": "dataset", "source": {"datasetId": "orders", "datasetFieldId": "status"}},
        {"sourceType": "manual", "source": stale},
        {"sourceType": "external", "source": {"chartId": "picker"}},
    ]
    board["data"]["tabs"][0]["items"] += [{"type": "group_control", "data": {"group": group}}, {"type": "text"}]
    picker = entry("picker", "Picker", "widget", "control_node", {"controls": ""})
    assert causes(site.sync(board, picker)) == ["missing_entry", "unknown_field"]
    assert site.edges("dashboard.d") == {
        ("chart.bars.region", "bars.region", "identity"),
        ("chart.bars.amount", "bars.amount", "identity"),
        ("dataset.orders.status", None, "filter"),
    }
    described = workspace.datasets()["dashboard.d"]
    assert (described.properties, described.fields[1].title) == ({"tabs": "One, Two"}, "Revenue by region: Revenue")
    assert any(one.output == described.id and len(one.inputs) == 3 for one in workspace.derivations())


def holders(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from holders(value[key])


SAMPLES = [*small_shop(), ql_chart("q", "Q", "pg", "SELECT a FROM t", ["a"])]
SAMPLES = [one | {"data": json.loads(one["data"]["shared"])} if "shared" in one["data"] else one for one in SAMPLES]
SAMPLES.append(SAMPLES[2] | {"data": slotted(SAMPLES[2]["data"])})


@settings(max_examples=500)
@given(st.sampled_from(SAMPLES), st.data())
def test_damaged_data_is_read_or_refused_as_an_unknown_shape(sample, data):
    damaged = copy.deepcopy(sample["data"])
    holder, key = data.draw(st.sampled_from(list(holders(damaged))))
    holder[key] = data.draw(st.sampled_from([None, "", "text", 7, True, [], [None], {}, {"items": 1}]))
    try:
        document = read_row(Entry("id", sample["scope"], sample["type"], data=damaged))
    except ValueError:
        return
    assert all(isinstance(needed, str) for needed in document.needs())
