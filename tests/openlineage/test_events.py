import copy
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openlineage.client.serde import Serde

from fieldline.model import Dataset, DatasetId, DatasetKind, Derivation, Edge, EdgeKind, Field
from fieldline.openlineage.events import derivation_event
from fieldline.openlineage.names import published_id
from fieldline.store.outbox import Change
from tests.support.graphs import table
from tests.support.receiver import Receiver, RefusedError

ORDERS = table("shop.dbo.orders", Field("amount", "money", spelling="Amount"), "status", spelling="Shop.dbo.Orders")


def event_of(tile, field="total"):
    edges = {Edge(ORDERS.id, "amount", field, EdgeKind.AGGREGATION), Edge(ORDERS.id, "status", None, EdgeKind.FILTER)}
    derivation = Derivation("doc", tile.id, frozenset({ORDERS.id}), frozenset(edges), {field: "SUM(amount)"})
    change = Change("derivation", 1, 1, 1.0, derivation, "omni", None, 0, 0)
    described = {ORDERS.id: ORDERS, tile.id: tile}
    return Serde.to_dict(derivation_event(change, described, "default", retired=False, with_sql=True))


def tile_named(name):
    return Dataset(DatasetId("omni://acme", name), DatasetKind.TILE, title="Revenue\x00", owners=("finance",))


def test_edges_use_the_catalogs_spelling_and_row_edges_stay_off_the_columns():
    lineage = event_of(tile_named("tile.a.1"))["outputs"][0]["facets"]["columnLineage"]
    orders = {"namespace": "postgres://db:5432", "name": "Shop.dbo.Orders"}
    aggregation = {"type": "DIRECT", "subtype": "AGGREGATION", "description": "SUM(amount)"}
    assert lineage["fields"] == {
        "total": {"inputFields": [orders | {"field": "Amount", "transformations": [aggregation]}]}
    }
    filtering = {"type": "INDIRECT", "subtype": "FILTER"}
    assert lineage["dataset"] == [orders | {"field": "status", "transformations": [filtering]}]


awkward = st.text("1a#:%/2Fé\x00", min_size=1, max_size=8)


@settings(max_examples=40)
@given(name=awkward | awkward.map(lambda text: text * 300), field=awkward)
def test_any_bi_name_is_accepted_and_can_be_read_back(name, field):
    tile = tile_named(name)
    Receiver().receive(event_of(tile, field))
    assert len(name) > 8 or unquote(published_id(tile).name) == name


def first_output(event):
    return event["outputs"][0]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda event: event.update(eventType="FAIL"),
        lambda event: event.update(inputs=[]),
        lambda event: event.update(eventTime="2027-01-01T00:00:00"),
        lambda event: event["job"]["facets"]["jobType"].pop("jobType"),
        lambda event: first_output(event).update(name="1st"),
        lambda event: first_output(event).update(namespace="omni://a b"),
        lambda event: first_output(event)["facets"].pop("schema"),
        lambda event: first_output(event)["facets"]["schema"]["fields"][0].pop("type"),
        lambda event: event["inputs"][0]["facets"]["schema"]["fields"][0].update(name="amount"),
    ],
)
def test_the_receiver_refuses_what_marquez_would_lose(spoil):
    event = copy.deepcopy(event_of(tile_named("tile.a.1")))
    spoil(event)
    with pytest.raises(RefusedError):
        Receiver().receive(event)
