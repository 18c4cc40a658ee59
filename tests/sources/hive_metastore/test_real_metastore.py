"""Against Hive Metastore 2.3, with what Spark writes to it."""

import base64
import json

import pytest

from tests.support.metastore import PORT, hive_table, running_metastore, thrift_client
from tests.support.spark import private_network, running_spark

WIDE = [f"column_with_a_long_name_{number}" for number in range(120)]
TRINO_VIEW = {
    "originalSql": 'SELECT "id" n, cardinality(tags) size\nFROM\n  events\n',
    "catalog": "lake",
    "schema": "ods",
    "columns": [{"name": "n", "type": "bigint"}, {"name": "size", "type": "bigint", "comment": "Of the tags"}],
}


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    files = tmp_path_factory.mktemp("files")
    script = f"""
        CREATE DATABASE ods; CREATE DATABASE mart;
        CREATE TABLE ods.orders (id bigint, amount decimal(12,2) COMMENT 'With tax') COMMENT 'One row an order'
            PARTITIONED BY (dt string) STORED AS PARQUET;
        ALTER TABLE ods.orders ADD PARTITION (dt='2026-01-01') PARTITION (dt='2026-01-02');
        CREATE TABLE ods.events (Id bigint, code varchar(10) COMMENT 'Short', tags array<struct<k:int>>,
            seen timestamp_ntz, dt string) USING json PARTITIONED BY (dt) LOCATION '{files}/events';
        CREATE TABLE ods.wide ({", ".join(f"{name} int" for name in WIDE)}) USING csv;
        USE ods;
        CREATE VIEW mart.everything AS SELECT * FROM orders;
        CREATE VIEW mart.totals (day, total) AS SELECT dt, sum(amount * 2) AS s FROM orders GROUP BY dt;
        ALTER TABLE ods.orders ADD COLUMNS (added string)
    """
    with private_network(), running_metastore() as uri:
        with running_spark(uri) as spark:
            for statement in script.split(";"):
                spark.sql(statement)
        with thrift_client() as client:
            hive = {
                "viewOriginalText": "select id from orders",
                "viewExpandedText": "select `orders`.`id` from `ods`.`orders`",
            }
            client.create_table(hive_table("mart", "ids", {"n": "bigint"}, tableType="VIRTUAL_VIEW", **hive))
            text = f"/* Presto View: {base64.b64encode(json.dumps(TRINO_VIEW).encode()).decode()} */"
            trino = {
                "viewOriginalText": text,
                "viewExpandedText": "/* Presto View */",
                "parameters": {"presto_view": "true"},
            }
            client.create_table(hive_table("mart", "sizes", {"dummy": "string"}, tableType="VIRTUAL_VIEW", **trino))
        yield files


def sync(workspace, **options):
    workspace.connect("metastore", f"hive-metastore://127.0.0.1:{PORT}")
    source = {"type": "hive_metastore", "conn_id": "metastore", "warehouse": "lake", "databases": {"deny": "bulk*"}}
    warehouses = {"lake": {"namespace": "hive://metastore", "dialect": "hive"}}
    workspace.configure(warehouses=warehouses, sources={"lake": source | options})
    report = workspace.sync("lake")
    assert (report.failure, report.problems) == ("", [])
    return report


def columns(dataset):
    return [(field.name, field.type, field.description) for field in dataset.fields]


def test_hive_tables_and_the_schemas_that_spark_hides(lake, workspace):
    sync(workspace)

    datasets = workspace.datasets()
    orders, events = datasets["ods.orders"], datasets["ods.events"]
    assert columns(orders) == [
        ("id", "bigint", ""), ("amount", "decimal(12,2)", "With tax"), ("added", "string", ""), ("dt", "string", ""),
    ]  # fmt: skip
    assert (orders.description, orders.partition_keys, len(orders.owners)) == ("One row an order", ("dt",), 1)
    assert "2026" not in repr(orders.properties)
    assert columns(events) == [
        ("id", "bigint", ""), ("code", "varchar(10)", "Short"), ("tags", "array<struct<k:int>>", ""),
        ("seen", "timestamp_ntz", ""), ("dt", "string", ""),
    ]  # fmt: skip
    assert (events.partition_keys, events.properties["location"]) == (("dt",), f"file://{lake}/events")
    assert [field.name for field in datasets["ods.wide"].fields] == WIDE
    assert columns(datasets["mart.sizes"]) == [("n", "bigint", ""), ("size", "bigint", "Of the tags")]
    inputs = {derivation.output.name: derivation.inputs for derivation in workspace.derivations()}
    assert inputs["ods.events"] == {("file", f"{lake}/events")}
    assert "ods.orders" not in inputs


def test_hive_spark_and_trino_views(lake, workspace):
    sync(workspace)

    assert workspace.edges() == {
        ("ods.orders.id", "mart.ids.n", "identity"),
        *((f"ods.orders.{name}", f"mart.everything.{name}", "identity") for name in ("id", "amount", "dt")),
        ("ods.orders.dt", "mart.totals.day", "identity"),
        ("ods.orders.amount", "mart.totals.total", "aggregation"),
        ("ods.orders.dt", "mart.totals", "group_by"),
        ("ods.events.id", "mart.sizes.n", "identity"),
        ("ods.events.tags", "mart.sizes.size", "transformation"),
    }
    assert {derivation.output.namespace for derivation in workspace.derivations()} == {"hive://metastore:9083"}


def test_partition_values_come_on_request(lake, workspace):
    sync(workspace, partition_values=True)

    assert workspace.datasets()["ods.orders"].properties["partition_values"] == "dt=2026-01-01, dt=2026-01-02"
