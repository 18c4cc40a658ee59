"""Other versions of the server, and what goes wrong."""

import base64
import json
import time

import pytest

from tests.support.metastore import StandIn, hive_table
from tests.support.ports import free_port

LAKE = {"lake": {"namespace": "hive://metastore", "dialect": "hive"}}


@pytest.fixture
def server(workspace):
    with StandIn().serving() as running:
        running.tables = [hive_table("ods", f"t{number}", {"id": "int"}) for number in range(8)]
        workspace.connect("metastore", conn_type="hive_metastore", host="127.0.0.1", port=running.port)
        yield running


def sync(workspace, warehouses=LAKE, **options):
    source = {"type": "hive_metastore", "conn_id": "metastore", "warehouse": "lake", "calls_per_second": 1000}
    workspace.configure(warehouses=warehouses, sources={"lake": source | options})
    return workspace.sync("lake")


def trino_view(sql, *columns):
    stored = {"originalSql": sql, "catalog": "hive", "columns": [{"name": name, "type": "int"} for name in columns]}
    text = f"/* Presto View: {base64.b64encode(json.dumps(stored).encode()).decode()} */"
    return hive_table("ods", "v", {"dummy": "string"}, tableType="VIRTUAL_VIEW", viewOriginalText=text)


def test_hive_4_with_an_insert_only_table(server, workspace):
    server.tables[0].parameters["transactional_properties"] = "insert_only"

    report = sync(workspace)

    assert (report.problems, report.counts["tables"]) == ([], 8)
    assert report.counts["calls"] == len(server.calls) == 3


def test_an_old_server_gets_the_old_calls(server, workspace):
    server.lacks = {"get_table_meta", "get_table_objects_by_name_req"}

    assert sync(workspace, batch_size=2).counts["tables"] == 8
    assert server.calls.count("get_table_objects_by_name_req") == 1


def test_calls_are_paced(server, workspace):
    sync(workspace)
    started = time.monotonic()

    assert sync(workspace, batch_size=1, calls_per_second=5).counts["calls"] == 10
    assert time.monotonic() - started >= 1


def test_tables_that_cannot_be_read_are_kept_and_stop_nothing(server, workspace):
    sync(workspace)
    server.refused, server.withheld = {"t1"}, {"t2"}
    server.tables[3].parameters |= {"spark.sql.sources.provider": "csv", "spark.sql.sources.schema": '{"fields": ['}
    server.tables[4] = hive_table("ods", "t4", {"id": "bigint"})
    del server.tables[5]

    report = sync(workspace)

    assert [problem.where for problem in report.problems] == ["ods.t1", "ods.t2", "ods.t3"]
    assert "Permission denied" in report.problems[0].message
    datasets = workspace.datasets()
    assert set(datasets) == {f"ods.t{number}" for number in range(8) if number != 5}
    assert datasets["ods.t4"].fields[0].type == "bigint"


def test_a_server_that_refuses_everything_is_not_asked_table_by_table(server, workspace):
    server.tables = [hive_table("ods", f"t{number}", {"id": "int"}) for number in range(300)]
    server.refused = {table.tableName for table in server.tables}

    assert "Permission denied" in sync(workspace).failure
    assert len(server.calls) < 50


def test_a_dropped_link_is_opened_again_and_a_dead_one_retires_nothing(server, workspace):
    server.hang_ups = 1
    assert sync(workspace).counts["tables"] == 8

    server.hang_ups = 10
    assert "broke off" in sync(workspace).failure
    assert len(workspace.datasets()) == 8


def test_the_first_host_that_answers_is_used(server, workspace):
    closed = f"thrift://127.0.0.1:{free_port()}"
    workspace.connect("metastore", conn_type="hive_metastore", host=f"{closed}, thrift://127.0.0.1:{server.port}")
    assert sync(workspace).counts["tables"] == 8

    workspace.connect("metastore", conn_type="hive_metastore", host=closed)
    assert "Check its host and port" in sync(workspace).failure


def test_a_delta_table_does_not_pass_for_one_column(server, workspace):
    parameters = {"spark.sql.sources.provider": "delta", "spark.sql.sources.schema": '{"type":"struct","fields":[]}'}
    location = "s3a://key:s3-secret@lake/delta/"
    server.tables = [
        hive_table("ods", "d", {"col": "array<string>"}, (), location, parameters, tableType="EXTERNAL_TABLE")
    ]

    assert [problem.cause for problem in sync(workspace).problems] == ["missing_schema"]
    table = workspace.datasets()["ods.d"]
    assert (table.fields, table.properties["location"]) == ((), "s3://lake/delta")
    assert workspace.derivations()[0].inputs == {("s3://lake", "delta")}


def test_a_trino_view_leaves_the_metastore_only_through_mapped_catalogs(server, workspace):
    server.tables.append(trino_view("SELECT a.id, b.id FROM hive.ods.t0 a, pg.ods.t1 b", "x", "y"))
    inside = ("ods.t0.id", "ods.v.x", "identity")

    assert [problem.cause for problem in sync(workspace).problems] == ["unknown_catalog"]
    assert workspace.edges() == {inside}

    warehouses = LAKE | {
        "shop": {"namespace": "postgres://db", "dialect": "postgres", "database": "shop"},
        "trino": {"namespace": "trino://query", "dialect": "trino", "catalogs": {"hive": "lake", "pg": "shop"}},
    }
    assert sync(workspace, warehouses).problems == []
    assert workspace.edges() == {inside, ("shop.ods.t1.id", "ods.v.y", "identity")}


@pytest.mark.parametrize(("databases", "calls"), [(1, 6), (10, 12)])
def test_calls_for_a_thousand_tables(server, workspace, databases, calls):
    server.tables = [hive_table(f"db{number % databases}", f"t{number}", {"id": "int"}) for number in range(1000)]

    assert sync(workspace).counts["tables"] == 1000
    assert len(server.calls) == calls
