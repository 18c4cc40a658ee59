"""DuckDB as the judge: change one source column at a time, and require an edge wherever an output changes."""

import os
from collections import Counter
from random import Random

import duckdb
import pytest

from fieldline import Schemas, trace
from tests.sql.random_queries import TABLES, Queries

SEEDS = range(int(os.environ.get("ORACLE_QUERIES", "30")))
SCHEMAS = Schemas({table: dict.fromkeys(columns, "int") for table, columns in TABLES.items()})
SOURCES = [(table, column) for table, columns in TABLES.items() for column in columns]


@pytest.fixture(scope="module")
def database():
    """Schema `base` holds random rows. Each other schema differs from it in one column."""
    random = Random(0)
    rows = {table: [[random.randrange(60) for _ in columns] for _ in range(6)] for table, columns in TABLES.items()}
    with duckdb.connect(config={"threads": 1}) as connection:
        for changed in [None, *SOURCES]:
            connection.execute(f"CREATE SCHEMA {schema_of(changed)}")
            for table, columns in TABLES.items():
                cells = [
                    tuple(
                        random.randrange(100, 900) if (table, c) == changed else v
                        for c, v in zip(columns, row, strict=True)
                    )
                    for row in rows[table]
                ]
                values = f"(VALUES {', '.join(map(str, cells))}) v ({', '.join(columns)})"
                connection.execute(f"CREATE TABLE {schema_of(changed)}.{table} AS FROM {values}")
        yield connection


def schema_of(changed):
    return "_".join(changed) if changed else "base"


def outputs(database, sql, changed):
    database.execute(f"USE {schema_of(changed)}")
    rows = database.execute(sql).fetchall()
    return {name: Counter(row[index] for row in rows) for index, (name, *_) in enumerate(database.description)}


def test_every_change_has_an_edge_and_edges_show_as_changes(database):
    ran, edges_claimed, edges_seen = 0, 0, 0
    for seed in SEEDS:
        sql, _ = Queries(Random(seed)).query(3, TABLES)
        try:
            before = outputs(database, sql, None)
        except (duckdb.BinderException, duckdb.NotImplementedException):  # it refuses a few combinations
            continue
        ran += 1
        result = trace(f"CREATE TABLE result AS {sql}", "duckdb", SCHEMAS)
        [write] = result.writes
        assert result.problems == [], sql
        assert list(write.columns) == list(before), sql
        for source in SOURCES:
            after = outputs(database, sql, source)
            changed = {name for name in before if before[name] != after[name]}
            targets = {edge.target_column for edge in write.edges if edge[:2] == source}
            assert None in targets or changed <= targets, (seed, source, sql)
            edges_claimed += len(targets - {None})
            edges_seen += len(targets & changed)
    print(f"{ran} queries, {edges_seen} of {edges_claimed} edges showed as a change")
    assert ran >= 0.8 * len(SEEDS)
    assert edges_seen >= 0.8 * edges_claimed  # six rows cannot show every true edge
