"""Models and documents that Omni itself wrote."""

import json

import pytest

from fieldline.demo.omni_standin import Connection, Model
from fieldline.sources.omni.reading.model_json import read_layer, read_types
from tests.support.needs import shared
from tests.support.omni import git_synced_files

MODELS = {"ecomm_snowflake": "snowflake", "public_snowflake": "snowflake", "estore_bigquery_dbt": "bigquery"}
# Beside bare counts: a random number, a date that the viewer picks, and what is made from those or from a count alone.
READ_NO_COLUMN = {
    "ecomm__inventory_items.test_measure",
    "ecomm__inventory_items.inventory_projected",
    "ecomm__order_items.user_selected_markdate",
    "ecomm__order_items.user_selected_markdate_180_days_before",
    "templated_filter.total_items",
    "user_facts.ecomm__order_items_count",
    "user_order_facts.lifetime_order_items",
    "user_order_facts.lifetime_order_items_sum",
}
DAG = """
    from airflow.sdk import DAG
    from fieldline.operators import OmniOperator

    with DAG("bi"):
        OmniOperator(
            task_id="omni",
            connections={"snowflake": "snow", "bigquery": "big"},
            warehouses={
                "snow": {"namespace": "snowflake://acme-prod", "dialect": "snowflake"},
                "big": {"namespace": "bigquery", "dialect": "bigquery"},
            },
        )
"""


def sample(name):
    return json.loads(shared(f"data/omni/api/{name}.json").read_text(encoding="utf-8"))


def test_real_models_go_through_airflow(site, airflow, events):
    site.omni.connections = [Connection(dialect, dialect, "shop") for dialect in ("snowflake", "bigquery")]
    site.omni.models = [
        Model(name, dialect, git_synced_files(shared(f"data/omni/models/{name}"))) for name, dialect in MODELS.items()
    ]
    assert airflow.run(DAG) == {"omni": "success"}
    facets = events.latest["bi.omni"]["run"]["facets"]
    dangling, clash = sorted(error["errorMessage"] for error in facets["extractionError"]["errors"])
    assert "user_selected_markdate: The model has no field order_items.markdate_filter" in dangling
    assert "A dimension and a measure are both called ecomm__order_items_agg.count" in clash

    datasets = site.workspace.datasets()
    without_columns = {
        f"{derivation.output.name.split('.', 2)[2]}.{field.name}"
        for derivation in site.workspace.derivations()
        for field in datasets[derivation.output.name].fields
        if all(edge.target_field != field.name for edge in derivation.edges)
        and derivation.expressions.get(field.name) != "COUNT(*)"
    }
    assert without_columns == READ_NO_COLUMN

    published = {
        (f"{source[1]}.{source[2]}", f"{target[1].split('.', 2)[2]}.{target[2]}") for source, target in events.edges
    }
    assert published >= {
        ("SHOP.ECOMM.ORDER_ITEMS.ID", "ecomm__order_items.user_id"),
        ("SHOP.ECOMM.INVENTORY_ITEMS.COST", "ecomm__order_items.margin_sum"),
        ("SHOP.ECOMM.ORDER_ITEMS.SALE_PRICE", "user_order_facts.lifetime_spend_average"),
        ("SHOP.ECOMM.USERS.LAST_NAME", "user_facts.ecomm__users_full_name"),
        ("SHOP.ECOMM.USERS.GENDER", "ecomm__users.breakdown_filter"),
        ("SHOP.PUBLIC.ORDER_ITEMS.USER_ID", "templated_filter.user_id"),
        ("shop.estore_marts.dim_users.is_churned", "omni_dbt_marts__dim_users.churn_rate"),
    }

    airflow.run(DAG)
    assert events.latest["bi.omni"]["run"]["facets"]["fieldline"]["counts"]["derivations_changed"] == 0
    assert all(len(events.of_job(job)) == 1 for job in events.jobs())


@pytest.mark.parametrize(
    ("name", "edge"),
    [
        ("export_query_models", "TRAINING_DATABASE.PUBLIC.IDENTITIES_ADDENDUM.EMAIL_TYPE"),
        ("export_workbook_fields", "TRAINING_DATABASE.PUBLIC.DIM_IDENTITIES.USER_SOURCE"),
        ("document_v1_sql_tiles", "TRAINING_DATABASE.PUBLIC.MART_GOOGLE_ADS_PERFORMANCE.SPEND"),
        ("document_v1_growth", None),
    ],
)
def test_real_documents_lack_only_their_model(site, name, edge):
    site.dialect, answer = "snowflake", sample(name)
    site.dashboard()
    if name.startswith("export"):
        site.omni.fail("/export", 200, answer)
    else:
        site.omni.refuses_export, site.omni.classic = True, {"d1"}
        site.omni.fail("/v1/documents/d1", 200, answer)
    report = site.sync()
    assert not report.failure
    assert report.counts["tiles"] >= 5
    # Without the model, nothing says which columns a table has.
    lacks = ("missing_model", "missing_schema", "ambiguous_column")
    defects = [problem.message for problem in report.problems if problem.cause not in lacks]
    stale_calculation = ["Column week_start is not in the tile's SQL."]
    no_filter_map = ["Omni did not say which tiles the dashboard's filters reach, so each counts for every tile."]
    assert defects == (stale_calculation + no_filter_map if name == "document_v1_sql_tiles" else [])
    assert edge is None or edge in {source for source, _, _ in site.edges()}


def test_a_real_topic():
    topic = sample("topic_order_items")
    assert read_types(topic)["order_items.created_at"] == "timestamp"
    layer = read_layer(topic, str)
    assert layer.views["first_order_facts"].table.query.table == "order_items"
    assert layer.joins[0].sql == "${order_items.user_id} = ${users.id}"
