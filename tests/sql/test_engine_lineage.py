"""Hive and Trino logged their own column lineage beside the SQL that they ran. They see through views."""

import json

from fieldline import Schemas
from fieldline.sql import Session
from tests.support.needs import shared

HIVE_TABLES = """
create table orders (id bigint, customer_id bigint, amount double);
create table customers (id bigint, city string);
create table by_city (total double) partitioned by (city string)
"""


def records(name):
    return [json.loads(line) for line in shared(f"data/query-logs/{name}").read_text().splitlines()]


class Replay:
    def __init__(self, session):
        self.session = session
        self.views = {}

    def edges(self, sql):
        """(source, target) pairs, in which a target is a column or, for an edge that decides rows, a table."""
        result = self.session.trace(sql)
        assert result.problems == []
        found = set()
        for write in result.writes:
            for edge in write.edges:
                target = f"{write.table}.{edge.target_column}" if edge.target_column else write.table
                source = f"{edge.source_table}.{edge.source_column}"
                found |= {(base, target) for base in self.views.get(source, [source]) if edge.kind != "group_by"}
            found |= {(base, write.table) for table in write.inputs for base in self.views.get(table, ())}
            if write.kind == "view":
                for source, target in found:
                    self.views.setdefault(target, set()).add(source)
        return found


def test_hive_agrees():
    replay = Replay(Session("hive", Schemas(), schema="mart"))
    replay.edges(HIVE_TABLES)
    logged = records("hive/lineage-logger.jsonl")
    assert len(logged) == 4
    for record in logged:
        names = {vertex["id"]: vertex["vertexId"] for vertex in record["vertices"]}
        expected = {
            (names[source], names[target] if edge["edgeType"] == "PROJECTION" else names[target].rpartition(".")[0])
            for edge in record["edges"]
            for source in edge["sources"]
            for target in edge["targets"]
        }
        assert replay.edges(record["queryText"]) == expected, record["queryText"]


def test_trino_agrees():
    replay = Replay(Session("trino", Schemas(), database="hive", schema="mart"))
    writes = [record for record in records("trino/query-completed.jsonl") if record["ioMetadata"].get("output")]
    assert len(writes) == 7
    for record in writes:
        output = record["ioMetadata"]["output"]
        table = f"hive.{output['schema']}.{output['table']}"
        expected = {
            ("{catalog}.{schema}.{table}.{columnName}".format(**source), f"{table}.{column['columnName']}")
            for column in output["columns"]
            for source in column["sourceColumns"]
        }
        found = {edge for edge in replay.edges(record["metadata"]["query"]) if edge[1] != table}
        through_views = {(base, target) for source, target in expected for base in replay.views.get(source, [source])}
        assert found == through_views, record["metadata"]["query"]
