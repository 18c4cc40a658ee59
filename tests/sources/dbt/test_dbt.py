import json
import shutil
from pathlib import Path

import pytest

from tests.support.dbt import run_dbt

RAW = """
    CREATE SCHEMA raw;
    CREATE TABLE raw.orders (id int, day date, amount double, currency text, status text, changed_at timestamp);
"""
ORDERS = ("id", "day", "amount", "currency", "status", "changed_at")
EDGES = {
    *((f"raw.orders.{name}", f"main.stg_orders.{name}", "identity") for name in ORDERS),
    ("raw.orders.status", "main.stg_orders", "filter"),
    # Through the ephemeral model into the incremental one, which reads itself
    ("main.stg_orders.day", "main_marts.daily_sales.day", "identity"),
    ("main.stg_orders.amount", "main_marts.daily_sales.revenue", "aggregation"),
    ("main.rates.rate", "main_marts.daily_sales.revenue", "aggregation"),
    ("main.rates.code", "main_marts.daily_sales", "join"),
    ("main.stg_orders.currency", "main_marts.daily_sales", "join"),
    ("main.stg_orders.day", "main_marts.daily_sales", "group_by"),
    ("main.stg_orders.day", "main_marts.daily_sales", "filter"),
    ("main_marts.daily_sales.day", "main_marts.daily_sales", "filter"),
    ("main_marts.daily_sales.day", "main.a_report.day", "identity"),
    ("main_marts.daily_sales.revenue", "main.a_report.revenue", "identity"),
    # Snapshots
    *((f"raw.orders.{name}", f"main.orders_history.{name}", "identity") for name in ("id", "status", "changed_at")),
    ("raw.orders.id", "main.orders_history.dbt_scd_id", "transformation"),
    ("raw.orders.changed_at", "main.orders_history.dbt_scd_id", "transformation"),
    ("raw.orders.changed_at", "main.orders_history.dbt_updated_at", "identity"),
    ("raw.orders.changed_at", "main.orders_history.dbt_valid_from", "identity"),
    ("raw.orders.changed_at", "main.orders_history.dbt_valid_to", "transformation"),
    ("main.rates.code", "main.rates_history.code", "identity"),
    ("main.rates.rate", "main.rates_history.rate", "identity"),
    ("main.rates.code", "main.rates_history.dbt_scd_id", "transformation"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = shutil.copytree(Path(__file__).parent / "project", tmp_path_factory.mktemp("dbt") / "shop")
    run_dbt(project, RAW, "build", "docs generate", "parse --target-path parsed")
    return project


@pytest.fixture
def target(built, workspace):
    folder = workspace.folder / "shop" / "target"
    folder.mkdir(parents=True)
    for name in ("manifest.json", "catalog.json"):
        shutil.copy(built / "target" / name, folder)
    workspace.connect("dwh", conn_type="duckdb", host=str(built / "shop.duckdb"))
    configure(workspace)
    return folder


def configure(workspace, **options):
    sources = {
        "models": {"type": "dbt", "warehouse": "dwh", "path": "shop", **options},
        "tables": {"type": "database", "warehouse": "dwh"},
    }
    workspace.configure(warehouses={"dwh": {"conn_id": "dwh"}}, sources=sources)


def edges(workspace):
    return {tuple(part.removeprefix("shop.") for part in edge) for edge in workspace.edges("models")}


def edit_node(target, key, **changes):
    manifest = json.loads((target / "manifest.json").read_text())
    manifest["nodes"][key] |= changes
    (target / "manifest.json").write_text(json.dumps(manifest))


def test_every_kind_of_model_is_traced(target, workspace):
    report = workspace.sync("models")

    assert (report.failure, report.problems) == ("", [])
    assert edges(workspace) == EDGES
    assert "secret-status" not in repr(workspace.derivations())


def test_descriptions_owners_and_tags(target, workspace):
    workspace.sync("models")

    datasets = workspace.datasets()
    daily, orders = datasets["shop.main_marts.daily_sales"], datasets["shop.raw.orders"]
    assert (daily.description, daily.owners, daily.tags) == ("Revenue by day", ("Finance team",), ("finance",))
    revenue = daily.fields[1]
    assert (revenue.name, revenue.type, revenue.description, revenue.tags) == (
        "revenue",
        "DOUBLE",
        "In euros",
        ("money",),
    )
    assert (orders.description, orders.owners) == ("Orders as the shop sends them", ("Shop team",))
    assert (daily.kind, datasets["shop.main.stg_orders"].kind) == ("table", "view")
    assert "shop.main.priced" not in datasets


def test_models_have_the_columns_that_dbt_built(target, workspace):
    def columns():
        return {name: [field.name for field in dataset.fields] for name, dataset in workspace.datasets().items()}

    catalog = json.loads((target / "catalog.json").read_text())
    catalog["nodes"] = {key: table for key, table in catalog["nodes"].items() if key.startswith("seed.")}
    (target / "catalog.json").write_text(json.dumps(catalog))
    assert workspace.sync("models").problems == []
    traced = columns()
    assert edges(workspace) == EDGES

    workspace.sync("tables")
    assert traced == columns()


def test_without_a_catalog_the_database_source_supplies_the_schemas(target, workspace):
    (target / "catalog.json").unlink()
    assert "missing_schema" in {problem.cause for problem in workspace.sync("models").problems}

    workspace.sync("tables")
    assert workspace.sync("models").problems == []
    assert edges(workspace) == EDGES
    assert workspace.datasets()["shop.main_marts.daily_sales"].fields[1].description == "In euros"


def test_a_models_sql_counts_for_more_than_a_stale_table(target, workspace):
    workspace.sync("tables")
    edit_node(target, "model.shop.stg_orders", compiled_code="select *, id as added from shop.raw.orders")
    edit_node(target, "model.shop.a_report", compiled_code="select added from shop.main.stg_orders")

    assert workspace.sync("models").problems == []
    assert ("main.stg_orders.added", "main.a_report.added", "identity") in edges(workspace)


def test_an_uncompiled_manifest_fails_and_loses_nothing(target, built, workspace):
    workspace.sync("models")
    shutil.copy(built / "parsed" / "manifest.json", target)

    assert "Run `dbt compile`" in workspace.sync("models").failure
    assert edges(workspace) == EDGES


@pytest.mark.parametrize("change", [{"language": "python"}, {"compiled_code": "select from from ("}])
def test_a_model_that_cannot_be_traced_keeps_its_tables(target, workspace, change):
    edit_node(target, "model.shop.daily", **change)

    assert [problem.where for problem in workspace.sync("models").problems] == ["models/marts/daily.sql"]
    (daily,) = (derivation for derivation in workspace.derivations() if derivation.origin == "model.shop.daily")
    assert {table.name for table in daily.inputs} == {"shop.main.stg_orders", "shop.main.rates"}
    assert ("main_marts.daily_sales.day", "main.a_report.day", "identity") in edges(workspace)


def test_patterns_take_names_and_tags(target, workspace):
    configure(
        workspace, path="shop/target/manifest.json", tables={"allow": ["tag:finance", "*_history"], "deny": "rates*"}
    )
    workspace.sync("models")

    assert set(workspace.datasets()) == {"shop.main_marts.daily_sales", "shop.main.orders_history"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "is not a dbt manifest"),
        (lambda text: b'{"results": []}', "is not a dbt manifest"),
        (lambda text: text.decode().encode("utf-16"), "is not UTF-8 text"),
        (lambda text: b"\xef\xbb\xbf" + text, ""),
        (lambda text: b'{"limit": Infinity, ' + text[1:], ""),
    ],
)
def test_a_damaged_manifest_is_named_and_retires_nothing(target, workspace, damage, message):
    workspace.sync("models")
    (target / "manifest.json").write_bytes(damage((target / "manifest.json").read_bytes()))

    failure = workspace.sync("models").failure
    assert message in failure
    assert bool(failure) == bool(message)
    assert edges(workspace) == EDGES
