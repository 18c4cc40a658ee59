"""The DataLens makers' own workbooks and API answers."""

import functools
import json

import pytest
from jsonschema import Draft202012Validator

from fieldline.sources.datalens.entries import SCOPES, Entry
from fieldline.sources.datalens.reading.entries import read_answer, read_row
from tests.support.datalens import Installation, causes, connected
from tests.support.datalens_generator import generated
from tests.support.needs import shared

DAG = """
    from airflow.sdk import DAG
    from fieldline.operators import DataLensOperator

    with DAG("bi"):
        DataLensOperator(task_id="datalens", conn_id="datalens")
"""


def load(path):
    return json.loads(shared(f"data/datalens/{path}").read_text(encoding="utf-8"))


@functools.cache
def spec():
    return load("openapi-v3-read-methods.json")


def check_against_spec(value, schema):
    Draft202012Validator(schema | {"components": spec()["components"]}).validate(value)


def entries(workbook, *scopes):
    scopes = scopes or ("connection", "dataset", "widget", "dash")
    return [entry for scope in scopes for entry in load(f"{workbook}/entries-{scope}.json")["entries"]]


def installation(workbook):
    return Installation(entries(workbook), **load(f"{workbook}/containers.json"))


def document(row):
    return read_row(Entry(row["entryId"], row["scope"], row["type"], data=row["data"]))


def test_every_chart_of_the_demo_workbook_resolves(workspace):
    with connected(workspace, installation("demo-workbook")) as site:
        report = site.sync()
    assert causes(report) == []
    assert (report.counts["chart_entries"], report.counts["requests"]) == (92, 3)
    # The 317 uses that come with the data leave out a field that only colours a table's cells.
    assert report.counts["field_uses"] == 317 + 1
    charts = [one for one in workspace.derivations() if one.output.name.startswith("chart.")]
    assert len(charts) == 92
    assert all(chart.edges for chart in charts)


@pytest.mark.parametrize("workbook", ["demo-workbook", "ui-sample-workbook"])
def test_formula_inputs_agree_with_the_servers(workbook):
    for row in entries(workbook, "dataset"):
        fields = document(row).fields
        guids = {field.title: field.guid for field in fields}
        ours = {(one.guid, guids[title]) for one in fields if one.formula for title, _ in one.formula.references}
        theirs = row["data"]["result_schema_aux"]["inter_dependencies"]["deps"]
        assert ours == {(one["dep_field_id"], used) for one in theirs for used in one["ref_field_ids"]}


def test_the_demo_workbooks_uses_are_those_of_a_plain_count():
    def items(part):
        if isinstance(part, dict) and "datasetId" in part and part.get("type") != "PSEUDO":
            yield part
        elif isinstance(part, dict | list):
            for inner in part.values() if isinstance(part, dict) else part:
                yield from items(inner)

    counted, ours = set(), set()
    for row in entries("demo-workbook", "widget"):
        config = json.loads(row["data"]["shared"]) | {"updates": [], "hierarchies": []}
        counted |= {(row["entryId"], item["guid"]) for item in items(config)}
        ours |= {(row["entryId"], use.guid) for use in document(row).uses}
    assert len(counted) == 317
    assert counted < ours
    assert [guid for _, guid in ours - counted] == ["3c689620-53d5-11ed-806a-656f0b795542"]  # a colorFieldGuid


def test_the_sample_workbook_has_problems_only_in_the_charts_that_were_broken_on_purpose(workspace):
    with connected(workspace, installation("ui-sample-workbook")) as site:
        report = site.sync()
    assert set(causes(report)) == {"missing_entry", "unknown_field"}
    assert all("Chart with removed" in problem.where for problem in report.problems)
    assert ("demo.public.sales.city", "city", "identity") in site.edges("chart.hjf29u16nl2y1")


@pytest.mark.parametrize("workbook", ["demo-workbook", "ui-sample-workbook"])
def test_getters_give_the_same_graph_and_requests_follow_the_spec(workspace, workbook):
    with connected(workspace, installation(workbook)) as site:
        site.sync()
        from_listings = set(map(repr, (one.sorted_edges() for one in workspace.derivations())))
        (workspace.folder / "store.db").unlink()
        site.service.withholds_data = True
        site.sync()
    assert set(map(repr, (one.sorted_edges() for one in workspace.derivations()))) == from_listings
    for method, body, _ in site.service.requests:
        schema = spec()["paths"][f"/rpc/{method}"]["post"]["requestBody"]["content"]["application/json"]["schema"]
        check_against_spec(body, schema)


@pytest.mark.parametrize(
    ("workbook", "column"), [("demo-workbook", "orders.amount"), ("ui-sample-workbook", "sales.sales")]
)
def test_the_operator_passes_the_strict_receiver(workspace, airflow, events, workbook, column):
    with connected(workspace, installation(workbook)):
        assert airflow.run(DAG) == {"datalens": "success"}
    table, name = column.split(".")
    reached = events.downstream(("postgres://postgres.example.test:5432", f"demo.public.{table}", name))
    assert {dataset.partition(".")[0] for _, dataset, _ in reached} == {"dataset", "chart", "dashboard"}


def test_a_layered_chart_as_the_spec_of_version_3_has_it():
    def items(guid, **more):
        return {"items": [{"guid": guid, "datasetId": "d", **more}]}

    layer = {"type": "geopoint", "layerSettings": {"id": "1", "name": "Shops"}, "points": items("place")}
    layer |= {"tooltip": items("name"), "filters": items("open", filter={"operation": {"code": "ISNOTNULL"}})}
    data = {"sources": {"datasetsIds": ["d"]}, "visualization": {"type": "geolayer", "layers": [layer]}}
    check_against_spec(data, {"$ref": "#/components/schemas/WizardV1ConfigSchema"})
    chart = read_answer(Entry("id", "widget", "ymap_wizard_node"), {"entry": {"data": data}})
    assert {use.guid: use.kind for use in chart.uses} == {"place": "identity", "name": "identity", "open": "filter"}


def test_the_standins_listings_follow_the_spec():
    standin = generated(250)
    for method, body in [
        ("getEntries", {"scopes": list(SCOPES), "includeData": True, "includeLinks": True}),
        ("getEntries", {"scope": "dash"}),
        ("getWorkbooksByIds", {"workbookIds": list(standin.workbooks)}),
        ("getCollectionsByIds", {"collectionIds": list(standin.collections)}),
    ]:
        answers = spec()["paths"][f"/rpc/{method}"]["post"]["responses"]
        check_against_spec(standin.call(method, body).body, answers["200"]["content"]["application/json"]["schema"])


def test_both_spellings_of_a_dataset_read_alike():
    for row in entries("demo-workbook", "dataset"):
        answer = load(f"derived-getDataset/{row['name'].lower()}.json")
        assert read_answer(Entry(row["entryId"], "dataset"), answer) == document(row)


def test_dashboards_of_api_version_3_give_every_chart_and_dataset_that_they_name():
    for path in shared("data/datalens/api-v3-dashboards").iterdir():
        named = set()
        answer = json.loads(
            path.read_text(encoding="utf-8"),
            object_hook=lambda part, named=named: named.update([part.get("chartId"), part.get("datasetId")]) or part,
        )
        assert set(read_answer(Entry("id", "dash"), answer).needs()) == named - {None}, path.name


def test_ql_charts_with_parameters(site):
    answers = [load(f"api-ql-charts/{name}.json") for name in ("column", "indicator", "table")]
    site.service.put(*(answer | {"name": "QL", "links": {}} for answer in answers))
    warehouses = {"yt": {"namespace": "chyt://cluster", "dialect": "clickhouse"}}
    site.configure(warehouses, connections={answers[0]["data"]["connection"]["entryId"]: "yt"})
    assert causes(site.sync()) == []
    edges = {(source.rpartition(".")[2], *rest) for source, *rest in site.edges(f"chart.{answers[0]['entryId']}")}
    assert {("event_dttm", "dttm", "transformation"), ("dash_path_lvl_2", None, "filter")} <= edges
