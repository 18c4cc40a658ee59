from copy import deepcopy

from msgspec.structs import replace

from fieldline.model import Dataset, DatasetId, DatasetKind, Derivation, Edge, EdgeKind, Field
from tests.support.catalogs.oracles import checked_by_datahub
from tests.support.graphs import save

SALES = "urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.core.sales,PROD)"
ORDERS = "urn:li:dataset:(urn:li:dataPlatform:duckdb,shop.staging.orders,PROD)"
REVENUE = "urn:li:dashboard:(omni,dashboard.a41f09c2)"


def test_other_writers_entries_survive_and_the_sdk_would_send_the_same(company):
    datahub = company.attach("datahub")
    edge = (datahub.column("shop.staging.orders.discount"), datahub.column("shop.core.sales.revenue"))
    by_dbt = {
        "upstreams": [{"dataset": ORDERS, "type": "TRANSFORMED"}],
        "fineGrainedLineages": [{"transformOperation": "NONE", "upstreams": [edge[0]], "downstreams": [edge[1]]}],
    }
    datahub.aspects[SALES] = {"upstreamLineage": by_dbt, "schemaMetadata": "theirs", "globalTags": "theirs"}
    company.publish()
    steward = {"owner": "urn:li:corpGroup:stewards", "type": "DATA_STEWARD"}
    datahub.aspects[REVENUE]["ownership"]["owners"].append(steward)
    datahub.aspects[REVENUE]["dashboardInfo"]["datasetEdges"].append({"destinationUrn": SALES})

    (company.workspace.folder / "etl/2_core/sales.sql").unlink()
    company.workspace.sync("etl")
    revenue = company.omni.documents[0]
    revenue.owner, revenue.folder, revenue.updated_at = "Board", "Board/Weekly", "2026-02-01T00:00:00.000Z"
    company.workspace.sync("omni")
    company.publish()

    assert datahub.aspects[SALES] == {"upstreamLineage": by_dbt, "schemaMetadata": "theirs", "globalTags": "theirs"}
    assert [it["owner"] for it in datahub.aspects[REVENUE]["ownership"]["owners"]] == [
        steward["owner"],
        "urn:li:corpuser:Board",
    ]
    assert datahub.aspects[REVENUE]["dashboardInfo"]["datasetEdges"] == [{"destinationUrn": SALES}]
    folders = {
        it["containerProperties"]["name"]: it["status"]["removed"]
        for it in datahub.aspects.values()
        if "containerProperties" in it
    }
    assert (folders["Finance"], folders["Board"], folders["Weekly"]) == (True, False, False)
    assert checked_by_datahub(datahub.proposals) == len(datahub.proposals)


def test_urns_follow_each_warehouses_ingestion_recipe(empty):
    empty.sections["warehouses"] = {
        "snow": {"namespace": "snowflake://org-acct", "dialect": "snowflake"},
        "lake": {"namespace": "hive://metastore", "dialect": "hive"},
    }
    datahub = empty.attach("datahub", warehouses={"lake": {"platform_instance": "emr", "env": "dev"}})
    snow, lake, files = (
        DatasetId("snowflake://org-acct", "SHOP.MART.SALES"),
        DatasetId("hive://metastore:9083", "ods.orders"),
        DatasetId("s3://bucket", "raw/(é)"),
    )
    edges = frozenset({Edge(lake, "a,b", "TOTAL", EdgeKind.IDENTITY)})
    tile = Dataset(DatasetId("omni://acme", "tile.a.1"), DatasetKind.TILE, title="Омни")
    with empty.workspace.project() as project:
        save(project.store, "etl", Derivation("job", snow, frozenset({lake, files}), edges), tile)
        empty.publish()
        save(project.store, "etl", Derivation("job", snow, frozenset({lake, files}), edges))
        empty.publish()
        assert datahub.aspects["urn:li:chart:(omni,tile.a.1)"]["status"] == {"removed": True}
        save(
            project.store, "etl", Derivation("job", snow, frozenset({lake, files}), edges), replace(tile, title="Back")
        )
        empty.publish()
        assert datahub.aspects["urn:li:chart:(omni,tile.a.1)"]["status"] == {"removed": False}
    orders = "urn:li:dataset:(urn:li:dataPlatform:hive,emr.ods.orders,DEV)"
    lineage = datahub.aspects["urn:li:dataset:(urn:li:dataPlatform:snowflake,shop.mart.sales,PROD)"]["upstreamLineage"]
    assert {it["dataset"] for it in lineage["upstreams"]} == {
        orders,
        "urn:li:dataset:(urn:li:dataPlatform:s3,bucket/raw/%28é%29,PROD)",
    }
    assert datahub.lineage() == {
        (f"urn:li:schemaField:({orders},a%2Cb)", datahub.column("shop.mart.sales.total", "snowflake"))
    }
    assert checked_by_datahub(datahub.proposals) == len(datahub.proposals)


MODEL = Dataset(DatasetId("superset://bi", "sales"), DatasetKind.BI_DATASET, (Field("total"),))
CHART = Dataset(DatasetId("superset://bi", "12"), DatasetKind.CHART, (Field("sum"),))
SHOWING = Derivation(
    "chart", CHART.id, frozenset({MODEL.id}), frozenset({Edge(MODEL.id, "total", "sum", EdgeKind.AGGREGATION)})
)


def publish_only(empty, *items):
    with empty.workspace.project() as project:
        save(project.store, "bi", *items, accept_removals=True)
    assert empty.publish().pending == 0


def test_bi_objects_from_another_ingestion_only_gain_and_lose_our_edges(empty):
    datahub = empty.attach("datahub")
    model, chart = "urn:li:dataset:(urn:li:dataPlatform:superset,sales,PROD)", "urn:li:chart:(superset,12)"
    stamp = {"time": 1, "actor": "urn:li:corpuser:unknown"}
    info = {"title": "Theirs", "description": "", "type": "BAR", "inputs": [SALES], "inputEdges": []}
    theirs = {
        model: {"datasetProperties": {"name": "Theirs"}},
        chart: {
            "chartInfo": info | {"lastModified": {"created": stamp, "lastModified": stamp}},
            "inputFields": {"fields": [{"schemaFieldUrn": datahub.column("shop.core.sales.revenue")}]},
        },
    }
    datahub.aspects.update(deepcopy(theirs))
    publish_only(empty, MODEL, CHART, SHOWING)
    held = datahub.aspects[chart]
    assert [edge["destinationUrn"] for edge in held["chartInfo"]["inputEdges"]] == [model]
    assert len(held["inputFields"]["fields"]) == 2
    publish_only(empty)
    assert datahub.aspects == theirs


def test_aspects_that_did_not_change_are_not_sent(empty):
    datahub = empty.attach("datahub")
    publish_only(empty, MODEL, CHART, SHOWING)
    datahub.proposals.clear()
    publish_only(empty, replace(MODEL, title="Sales"), replace(CHART, title="Total"), SHOWING)
    assert sorted(proposal["aspectName"] for proposal in datahub.proposals) == ["chartInfo", "datasetProperties"]


def test_a_container_and_properties_that_others_set_on_our_object_stay(empty):
    datahub, urn = empty.attach("datahub"), "urn:li:chart:(omni,tile.a.1)"
    tile = Dataset(DatasetId("omni://acme", "tile.a.1"), DatasetKind.TILE, folder=("Old",), properties={"kind": "sql"})
    with empty.workspace.project() as project:
        save(project.store, "bi", tile)
        empty.publish()
        datahub.aspects[urn]["container"] = {"container": "urn:li:container:theirs"}
        datahub.aspects[urn]["chartInfo"]["customProperties"]["tier"] = "gold"
        save(project.store, "bi", replace(tile, folder=("New",), properties={"topic": "sales"}))
        empty.publish()
    assert datahub.aspects[urn]["container"] == {"container": "urn:li:container:theirs"}
    assert datahub.aspects[urn]["chartInfo"]["customProperties"] == {"tier": "gold", "fieldline.topic": "sales"}


def test_two_warehouses_that_share_urns_are_reported_and_not_mixed(empty):
    datahub = empty.attach("datahub")
    tables = [
        [DatasetId(f"postgres://{host}:5432", f"shop.{name}") for name in ("a.t", "b.t")] for host in ("eu", "us")
    ]
    with empty.workspace.project() as project:
        save(project.store, "etl", *(Derivation(to.namespace, to, frozenset({read})) for read, to in tables))
    assert ["platform_instance" in reason for reason in empty.publish().refused] == [True, True]
    assert datahub.proposals == []
