import pytest
from msgspec.structs import replace

from fieldline.model import Dataset, DatasetId, DatasetKind, Derivation, Edge, EdgeKind, Field
from tests.support.catalogs.atlas import Atlas
from tests.support.graphs import copying, save, table

ORDERS, SALES = DatasetId("hive://metastore:9083", "ods.orders"), DatasetId("hive://metastore:9083", "dw.sales")


def by_the_hook(atlas, name, *columns):
    def entity(kind, qualified, guid, links, **attributes):
        named = {"qualifiedName": f"{qualified}@prod", "name": qualified, **attributes}
        return {"typeName": kind, "guid": guid, "attributes": named, "relationshipAttributes": links}

    owner = {"table": {"guid": "-t", "relationshipType": "hive_table_columns"}}
    owned = [entity("hive_column", f"{name}.{column}", f"-{column}", owner, type="int") for column in columns]
    atlas.upsert([entity("hive_table", name, "-t", {}, owner="hive"), *owned])


def put(empty, *items):
    with empty.workspace.project() as project:
        save(project.store, "etl", *items, accept_removals=True)


@pytest.fixture
def hive_job(empty):
    edges = {Edge(ORDERS, "amount", "total", EdgeKind.AGGREGATION), Edge(ORDERS, "dt", None, EdgeKind.FILTER)}
    sales = Dataset(
        SALES, DatasetKind.TABLE, (Field("total", "int"), Field("dt")), owners=("etl",), partition_keys=("dt",)
    )
    put(empty, sales, Derivation("sales.sql", SALES, frozenset({ORDERS}), frozenset(edges)))


@pytest.mark.usefixtures("hive_job")
def test_lineage_waits_for_the_hooks_tables_and_then_attaches_to_them(empty):
    atlas = empty.attach("atlas", metadata_namespace="prod")
    by_the_hook(atlas, "dw.sales", "total", "theirs")
    for writes in 2, 0:
        atlas.requests.clear()
        delivery = empty.publish()
        assert (delivery.failure, delivery.pending, len(atlas.writes())) == ("", 1, writes)
        assert "Atlas has no hive_table ods.orders@prod" in delivery.refused[0]

    by_the_hook(atlas, "ods.orders", "amount", "dt")
    assert (empty.publish().refused, atlas.refused) == ([], [])
    assert atlas.lineage() == {("ods.orders", "dw.sales"), ("ods.orders.amount", "dw.sales.total")}
    sales = atlas.named("dw.sales@")
    assert (sales["attributes"]["owner"], len(atlas.linked(sales, "columns"))) == ("hive", 2)

    put(empty)
    empty.publish()
    assert (atlas.lineage(), sales["status"]) == (set(), "ACTIVE")


@pytest.mark.usefixtures("hive_job")
def test_missing_hive_entities_are_created_on_request(empty):
    atlas = empty.attach("atlas", create_missing=True)
    assert (empty.publish().refused, atlas.refused) == ([], [])
    assert ("ods.orders.amount", "dw.sales.total") in atlas.lineage()
    sales = atlas.named("dw.sales@primary")
    assert [[it["attributes"]["name"] for it in atlas.linked(sales, end)] for end in ("db", "partitionKeys")] == [
        ["dw"],
        ["dt"],
    ]


def test_what_people_and_other_tools_added_survives(empty):
    atlas = empty.attach("atlas", classifications={"personal": "PII"})
    email, phone = (Field(name, "text", tags=("personal",)) for name in ("email", "phone"))
    people = table("shop.raw.people", email, phone, "gone", owners=("Sales team",), description="One.")
    put(empty, people, copying("job", "shop.raw.people", "shop.mart.people", "email"))
    atlas.define({"classificationDefs": [{"name": "Gold"}]})
    empty.publish()
    held = atlas.named("shop.raw.people@")
    held["attributes"]["owner"] = "A steward"
    atlas.classify("Gold", [atlas.named("shop.raw.people#email")["guid"]])
    reference = {
        "typeName": "fieldline_table",
        "uniqueAttributes": {"qualifiedName": held["attributes"]["qualifiedName"]},
    }
    column = {"typeName": "fieldline_column", "relationshipAttributes": {"dataset": reference}}
    process = {"typeName": "Process", "relationshipAttributes": {"inputs": [reference], "outputs": [{"guid": "-1"}]}}
    atlas.upsert(
        [
            it | {"guid": f"-{n}", "attributes": {"qualifiedName": f"theirs{n}", "name": "x"}}
            for n, it in enumerate([column, process], 1)
        ]
    )

    put(empty, replace(people, fields=(Field("email", "text"), phone), owners=("New team",), description="Two."))
    assert (empty.publish().refused, atlas.refused) == ([], [])
    assert (held["attributes"]["owner"], held["attributes"]["description"]) == ("A steward", "Two.")
    tags = {it["attributes"]["name"]: it["classifications"] for it in atlas.linked(held, "fields")}
    assert tags == {"email": {"Gold"}, "phone": {"PII"}, "x": set()}
    assert atlas.lineage() == {("shop.raw.people", "theirs1")}


def test_a_declared_dataset_may_name_its_own_type(empty):
    atlas = empty.attach("atlas")
    own = table("exports.contacts", "email", properties={"atlas_type": "Path"}, tags=("día 1",))
    unknown = table("other", properties={"atlas_type": "no_such_type"})
    put(empty, own, unknown, copying("job", "exports.contacts", "shop.raw.people", "email"))
    delivery = empty.publish()
    assert (delivery.failure, [reason.partition(":")[0] for reason in delivery.refused]) == ("", ["other"])
    contacts = atlas.named("exports.contacts@")
    assert (contacts["typeName"], contacts["classifications"]) == ("Path", {"d_ed_a 1"})
    assert atlas.has_edge("exports.contacts.email", "shop.raw.people.email")


def test_older_types_gain_their_attributes_and_a_passive_server_is_passed_over(empty):
    active, passive = empty.attach("atlas"), Atlas()
    passive.fault = lambda request: 302 if request.method == "GET" else 307
    login = {"login": "admin", "password": "atlas-secret", "extra": {"urls": [active.url]}}
    empty.workspace.connect("catalog", conn_type="atlas", host=empty.serve(passive), **login)
    theirs = {"name": "steward", "typeName": "string", "isOptional": True}
    active.define({"entityDefs": [{"name": "fieldline_dataset", "superTypes": ["DataSet"], "attributeDefs": [theirs]}]})
    put(empty, table("shop.raw.people", "email"))
    assert (empty.publish().sent, active.refused, len(passive.requests)) == (1, [], 1)
    assert {"steward", "kind"} <= {it["name"] for it in active.types["fieldline_dataset"]["attributeDefs"]}


def test_what_is_gone_stays_while_a_derivation_names_it(empty):
    atlas, job = empty.attach("atlas"), copying("job", "shop.raw.people", "shop.mart.people", "email")
    edge = ("shop.raw.people.email", "shop.mart.people.email")
    for listed, pending in [(["id", "email"], 0), (["id"], 1), (["id", "email"], 0), (None, 1)]:
        put(empty, job, *([table("shop.raw.people", *listed, tags=("gold",))] if listed else []))
        assert (empty.publish().pending, atlas.has_edge(*edge)) == (pending, True)
    people = atlas.named("shop.raw.people@")
    assert people["classifications"] == set()
    put(empty)
    assert (empty.publish().pending, people["status"], atlas.refused) == (0, "DELETED", [])


def test_a_retired_table_stays_for_the_columns_that_others_added(empty):
    atlas = empty.attach("atlas")
    put(empty, table("shop.raw.people", "email"))
    empty.publish()
    people = atlas.named("shop.raw.people@")
    unique = {"qualifiedName": people["attributes"]["qualifiedName"]}
    links = {"dataset": {"typeName": "fieldline_table", "uniqueAttributes": unique}}
    named = {"qualifiedName": "theirs", "name": "theirs"}
    atlas.upsert([{"typeName": "fieldline_column", "guid": "-1", "attributes": named, "relationshipAttributes": links}])
    put(empty)
    empty.publish()
    assert [it["attributes"]["name"] for it in atlas.linked(people, "fields")] == ["theirs"]
