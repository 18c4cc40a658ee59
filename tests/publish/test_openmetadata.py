import pytest

from fieldline.model import Dataset, DatasetId, DatasetKind, Field
from tests.support.catalogs.oracles import checked_by_openmetadata
from tests.support.graphs import save


def test_other_writers_edges_survive_and_every_body_fits_its_model(company):
    catalog = company.attach("openmetadata")
    catalog.add("team", "Finance team")
    orders, products, sales = (
        catalog.entities["table", f"dwh.shop.{name}"] for name in ("staging.orders", "raw.products", "core.sales")
    )
    column = {"fromColumns": ["dwh.shop.staging.orders.discount"], "toColumn": "dwh.shop.core.sales.revenue"}
    theirs = {"source": "DbtLineage", "sqlQuery": "select 1", "columnsLineage": [column]}
    catalog.edges[orders["id"], sales["id"]] = dict(theirs)
    company.publish()
    assert len(catalog.edges[orders["id"], sales["id"]]["columnsLineage"]) > 1
    assert (products["id"], sales["id"]) in catalog.edges
    (revenue,) = (
        it for it in catalog.entities.values() if it["type"] == "dashboard" and it["displayName"] == "Revenue"
    )
    assert (revenue["owners"], len(revenue["charts"])) == (["Finance team"], 2)
    assert revenue["sourceUrl"].endswith("/dashboards/a41f09c2")

    (company.workspace.folder / "etl/2_core/sales.sql").unlink()
    company.workspace.sync("etl")
    company.publish()
    assert {ends[0]: details for ends, details in catalog.edges.items() if ends[1] == sales["id"]} == {
        orders["id"]: theirs
    }
    assert not any(route == "tables" for route, _ in catalog.bodies)
    assert checked_by_openmetadata(catalog.bodies) == len(catalog.bodies)


def test_an_edge_waits_for_its_table_and_column(company):
    catalog = company.attach("openmetadata")
    del catalog.entities["table", "dwh.shop.raw.orders"]
    catalog.add("table", "dwh.shop.raw.products", ["id", "CATEGORY"])
    delivery = company.publish()
    assert delivery.failure == ""
    assert {reason.split("has no ")[1].split(". ")[0] for reason in delivery.refused} == {
        "table dwh.shop.raw.orders",
        "column dwh.shop.raw.products.cost_cents",
    }
    assert catalog.has_edge("shop.raw.products.CATEGORY", "shop.core.sales.category")
    catalog.requests.clear()
    company.publish()
    assert catalog.writes() == []

    catalog.add(
        "table",
        "dwh.shop.raw.orders",
        ["id", "customer_id", "product_id", "amount_cents", "discount_cents", "created_at"],
    )
    catalog.add("table", "dwh.shop.raw.products", ["id", "CATEGORY", "cost_cents"])
    assert (company.publish().pending, catalog.refused) == (0, [])
    assert catalog.dashboards_reached("shop.raw.orders.amount_cents") == {"Customers", "Markets", "Revenue"}


@pytest.mark.parametrize(
    ("owners", "taken"),
    [
        (("Sales", "Support", "etl"), ["Sales"]),
        (("etl", "Sales", "bi"), ["etl", "bi"]),
        (("Europe", "Sales"), ["Sales"]),
    ],
)
def test_owners_are_one_group_or_only_users(empty, owners, taken):
    catalog = empty.attach("openmetadata")
    for name, team_type in ("Sales", "Group"), ("Support", "Group"), ("Europe", "Division"):
        catalog.add("team", name, teamType=team_type)
    for name in "etl", "bi":
        catalog.add("user", name)
    with empty.workspace.project() as project:
        save(project.store, "bi", Dataset(DatasetId("superset://bi", "7"), DatasetKind.DASHBOARD, owners=owners))
    assert empty.publish().refused == []
    assert catalog.entities["dashboard", "fieldline_superset_bi.7"]["owners"] == taken


def test_an_owner_that_a_person_chose_stays(company):
    catalog = company.attach("openmetadata")
    catalog.add("team", "Finance team")
    company.publish()
    (revenue,) = (it for it in catalog.entities.values() if it.get("displayName") == "Revenue" and it.get("charts"))
    revenue["owners"] = ["Stewards"]
    document = company.omni.documents[0]
    document.folder, document.updated_at = "Board", "2026-02-01T00:00:00.000Z"
    company.workspace.sync("omni")
    company.publish()
    assert any(body.get("project") == "Board" for _, body in catalog.bodies)
    assert revenue["owners"] == ["Stewards"]


def test_a_data_model_loses_our_stale_columns_and_keeps_those_of_others(empty):
    catalog = empty.attach("openmetadata")
    with empty.workspace.project() as project:
        for names in ("kept", "stale"), ("kept",):
            fields = tuple(map(Field, names))
            save(project.store, "bi", Dataset(DatasetId("omni://acme", "view.a"), DatasetKind.SEMANTIC_VIEW, fields))
            empty.publish()
            (model,) = (it for it in catalog.entities.values() if it["type"] == "dashboardDataModel")
            shown = [column["name"] for column in model["columns"]]
            model["columns"].append({"name": "theirs", "dataType": "STRING"})
    assert shown == ["kept", "theirs"]
    assert checked_by_openmetadata(catalog.bodies) == len(catalog.bodies)
