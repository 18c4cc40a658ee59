"""Operators of other providers. They are the real classes, but nothing runs them."""

import json
from types import SimpleNamespace

import pytest

from fieldline.extractors import Sql, SqlLineageMixin
from tests.support.extractors import as_event, edges, errors, instance, names
from tests.support.metastore import StandIn, hive_table
from tests.support.providers import events_of

LAKE = {"lake": {"namespace": "hive://metastore:9083", "dialect": "hive"}}
FILL = "INSERT OVERWRITE TABLE dw.sales PARTITION (dt = '2027-01-01') SELECT id, amount FROM"
FILLED = {"ods.orders.id > dw.sales.key", "ods.orders.amount > dw.sales.total"}
CONNECTIONS = {
    "hive_cli_default": {"conn_type": "hive_cli", "host": "hs2.invalid", "port": 10000},
    "redshift_default": {"conn_type": "redshift", "host": "dwh.invalid", "port": 5439, "schema": "shop"},
    "databricks_default": {
        "conn_type": "databricks",
        "host": "dbx.invalid",
        "password": "token",
        "extra": {"http_path": "/sql"},
    },
    "snowflake_default": {
        "conn_type": "snowflake",
        "schema": "public",
        "extra": {"account": "acme-prod", "database": "shop"},
    },
}
TASKS = {
    "hive": {
        "operator": "apache.hive.operators.hive.HiveOperator",
        "arguments": {"hql": FILL + " ${hiveconf:source}", "schema": "ods", "hiveconfs": {"source": "orders"}},
    },
    "spark": {
        "operator": "apache.spark.operators.spark_sql.SparkSqlOperator",
        "arguments": {"sql": f"{FILL} ods.orders"},
    },
    "redshift": {
        "operator": "amazon.aws.transfers.s3_to_redshift.S3ToRedshiftOperator",
        "arguments": {"schema": "raw", "table": "Orders", "s3_bucket": "landing", "s3_key": "orders/"},
    },
    "stage": {
        "operator": "snowflake.transfers.copy_into_snowflake.CopyFromExternalStageToSnowflakeOperator",
        "arguments": {"table": "orders", "schema": "raw", "stage": "landing", "file_format": "(type = csv)"},
        "ran": {"_sql": "COPY INTO raw.orders FROM @landing/ CREDENTIALS = (AWS_SECRET_KEY = 'hunter2')"},
    },
    "snowflake": {
        "operator": "snowflake.operators.snowflake.SnowflakeSqlApiOperator",
        "arguments": {
            "sql": "insert into totals (total) select amount from orders",
            "snowflake_conn_id": "snowflake_default",
        },
        "ran": {"_hook.query_ids": ["01-ab"]},
    },
    "databricks": {
        "operator": "databricks.operators.databricks_sql.DatabricksCopyIntoOperator",
        "arguments": {"table_name": "main.raw.orders", "file_location": "s3a://landing/orders", "file_format": "CSV"},
    },
}


def test_real_operators(workspace, extractor):
    for conn_id, fields in CONNECTIONS.items():
        workspace.connect(conn_id, **fields)
    with StandIn().serving() as metastore:
        metastore.tables += [
            hive_table("ods", "orders", {"id": "int", "amount": "int"}),
            hive_table("dw", "sales", {"key": "int", "total": "int"}, {"dt": "string"}),
        ]
        workspace.connect("metastore", conn_type="hive_metastore", host="127.0.0.1", port=metastore.port)
        source = {"type": "hive_metastore", "conn_id": "metastore", "warehouse": "lake"}
        workspace.configure(warehouses=LAKE, sources={"tables": source})
        results = events_of(TASKS)

    def datasets(event):
        return [f"{dataset['namespace']} {dataset['name']}" for dataset in event["inputs"] + event["outputs"]]

    in_lake = ["hive://metastore:9083 ods.orders", "hive://metastore:9083 dw.sales"]
    ends = {name: end for name, (_, end) in results.items()}
    assert {name: datasets(end) for name, end in ends.items()} == {
        "hive": in_lake,
        "spark": in_lake,
        "redshift": ["s3://landing orders", "redshift://dwh.invalid:5439 shop.raw.orders"],
        "stage": ["snowflake://acme-prod @SHOP.PUBLIC.LANDING", "snowflake://acme-prod SHOP.RAW.ORDERS"],
        "snowflake": ["snowflake://acme-prod SHOP.PUBLIC.ORDERS", "snowflake://acme-prod SHOP.PUBLIC.TOTALS"],
        "databricks": ["s3://landing orders", "databricks://dbx.invalid main.raw.orders"],
    }
    assert all(datasets(start) == datasets(end) for start, end in results.values())
    assert edges(ends["hive"]) == edges(ends["spark"]) == FILLED
    assert edges(ends["snowflake"], "SHOP.PUBLIC.") == {"ORDERS.AMOUNT > TOTALS.TOTAL"}
    assert ends["snowflake"]["run"]["facets"]["externalQuery"]["externalQueryId"] == "01-ab"
    assert ends["snowflake"]["queries"] == [["01-ab", None]]
    assert "hunter2" not in json.dumps(results)


class HiveTask(SqlLineageMixin, SimpleNamespace):
    dag_id, task_id = "dag", "task"

    def sql_work(self):
        return Sql(self.sql, "hive", dialect="hive")

    def completed(self):
        return as_event(self.get_openlineage_facets_on_complete(instance()))


def test_a_mapped_catalog_is_asked_at_its_own_warehouse(workspace, extractor, postgres):
    database = postgres.create_database("CREATE TABLE a (x int, y int); CREATE TABLE b (p int, q int)")
    workspace.connect("dwh", postgres.url(database, "postgres"))
    lake = {"namespace": "hive://metastore:9083", "dialect": "spark", "catalogs": {"pg": "dwh"}}
    workspace.configure(warehouses={"dwh": {"conn_id": "dwh"}, "lake": lake})
    task = HiveTask(sql_work=lambda: Sql("INSERT INTO pg.public.b SELECT * FROM pg.public.a", "spark", dialect="spark"))
    assert edges(task.completed(), f"{database}.public.") == {"a.x > b.p", "a.y > b.q"}


class TestWithoutAMetastore:
    @pytest.fixture(autouse=True)
    def synced(self, workspace, extractor):
        workspace.write(
            "ddl.sql",
            """
            CREATE TABLE ods.orders (id int, amount int);
            CREATE TABLE dw.sales (key int, total int) PARTITIONED BY (dt string);
            """,
        )
        self.sections = {
            "warehouses": LAKE,
            "sources": {"ddl": {"type": "sql_files", "warehouse": "lake", "path": "ddl.sql"}},
        }
        workspace.configure(**self.sections, extractors={"schema_max_age_hours": 48})
        workspace.sync("ddl")

    def test_by_default_only_what_the_sql_says_counts(self, workspace):
        workspace.configure(**self.sections)
        event = HiveTask(sql=f"{FILL} ods.orders; INSERT INTO dw.ids (key) SELECT id FROM ods.orders").completed()
        assert (edges(event), names(event["outputs"])) == ({"ods.orders.id > dw.ids.key"}, ["dw.ids", "dw.sales"])
        assert any("`hive_metastore` source" in error for error in errors(event))

    def test_a_recent_sync_gives_the_columns_where_that_is_allowed(self):
        assert edges(HiveTask(sql=f"{FILL} ods.orders").completed()) == FILLED

    def test_an_old_one_does_not(self, workspace):
        workspace.configure(**self.sections, extractors={"schema_max_age_hours": 1e-9})
        event = HiveTask(sql=f"{FILL} ods.orders").completed()
        assert (edges(event), names(event["outputs"])) == (set(), ["dw.sales"])
        assert "not known" in errors(event)[0]

    def test_what_another_task_changed_since_counts(self):
        HiveTask(task_id="other", sql="ALTER TABLE dw.sales CHANGE total total int FIRST").completed()
        swapped = {"ods.orders.id > dw.sales.total", "ods.orders.amount > dw.sales.key"}
        assert edges(HiveTask(sql=f"{FILL} ods.orders").completed()) == swapped

    def test_of_two_clusters_an_alias_picks_one(self, workspace):
        workspace.connect("hive", conn_type="hive_cli", host="hs2.invalid", port=10000)
        other = {"namespace": "hive://other:9083", "dialect": "hive"}
        workspace.configure(warehouses={**LAKE, "other": other})
        assert "`aliases`" in errors(HiveTask(sql=f"{FILL} ods.orders").completed())[0]
        workspace.configure(warehouses={**LAKE, "other": {**other, "aliases": "hs2.invalid"}})
        assert HiveTask(sql=f"{FILL} ods.orders").completed()["outputs"][0]["namespace"] == "hive://other:9083"
