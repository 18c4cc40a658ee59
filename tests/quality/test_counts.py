"""On real engines, every rule counts what a plain Python calculation counts."""

import math
import random
import re
from datetime import date, datetime, timedelta

import pytest
from sqlglot import exp

from fieldline.quality.results import Status
from tests.support.quality import DAY, NOON

WORDS = ["new", "New", "new ", "paid", "", "it's", "back\\slash", "100%", "a,b", "ü", "u", "A1", "a1", "NULL", None]
ACCEPTED = ["new", "paid", "it's", "back\\slash", "100%", "ü"]
COLUMNS = ("id", "code", "word", "amount", "due", "seen", "dt")
TYPES = {
    "clickhouse": "id Nullable(Int64), code Nullable(String), word LowCardinality(Nullable(String)), "
    "amount Nullable(Float64), due Nullable(Date), seen Nullable(DateTime('UTC')), dt String",
    "": "id BIGINT, code VARCHAR(20), word VARCHAR(20), amount DOUBLE PRECISION, due DATE, seen TIMESTAMP, dt CHAR(10)",
    "spark": "id BIGINT, code STRING, word STRING, amount DOUBLE, due DATE, seen TIMESTAMP, dt STRING",
}


def random_rows(seed, has_nan):
    rng = random.Random(seed)
    odd_amounts = [None, 0.0, 100.0, *([math.nan, math.inf, -math.inf] if has_nan else [])]
    return [
        (
            rng.choice([None, *range(60)]),
            rng.choice(WORDS),
            rng.choice(WORDS),
            rng.choice(odd_amounts) if rng.random() < 0.2 else round(rng.uniform(-20, 120), 2),
            rng.choice([None, *(DAY + timedelta(days=days) for days in range(-5, 5))]),
            rng.choice([None, NOON.replace(tzinfo=None) - timedelta(minutes=rng.randrange(120, 3000))]),
            str(DAY - timedelta(days=rng.randrange(2))),
        )
        for _ in range(rng.randrange(150, 300))
    ]


def literal(value, dialect):
    if isinstance(value, float) and not math.isfinite(value):
        text = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}[str(value)]
        return exp.cast(exp.Literal.string(text), "double").sql(dialect)
    if isinstance(value, date) and dialect == "spark":
        return f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} '{value}'"
    return exp.convert(str(value) if isinstance(value, date) else value).sql(dialect)


def fill(dwh, table, rows, options=""):
    values = ", ".join(f"({', '.join(literal(value, dwh.dialect) for value in row)})" for row in rows)
    types = TYPES.get(dwh.kind, TYPES[""])
    dwh.run(f"CREATE TABLE {table} ({types}) {options}", f"INSERT INTO {table} VALUES {values}")


def rules_and_counts(everything, parents):
    rows = [dict(zip(COLUMNS, row, strict=True)) for row in everything if row[-1] == str(DAY)]
    parents = [dict(zip(COLUMNS, row, strict=True)) for row in parents]

    def keys(*columns, among=rows):
        return [key for key in (tuple(row[column] for column in columns) for row in among) if None not in key]

    def bad(is_good, *columns):
        return sum(not is_good(*key) for key in keys(*columns))

    def surplus(*columns):
        return len(keys(*columns)) - len(set(keys(*columns)))

    def orphans(columns, to):
        return bad(lambda *key: key in keys(*to, among=parents), *columns)

    yesterday = DAY - timedelta(days=1)
    return [
        ({"type": "not_null", "column": "word"}, len(rows) - len(keys("word"))),
        ({"type": "not_null", "column": "amount"}, len(rows) - len(keys("amount"))),
        ({"type": "unique", "column": "id"}, surplus("id")),
        ({"type": "unique", "column": "word"}, surplus("word")),
        ({"type": "unique", "columns": ["code", "word"]}, surplus("code", "word")),
        ({"type": "unique", "columns": ["id", "due"]}, surplus("id", "due")),
        ({"type": "range", "column": "amount", "min": 0, "max": 100}, bad(lambda x: 0 <= x <= 100, "amount")),
        ({"type": "range", "column": "amount", "min": -0.5}, bad(lambda x: x >= -0.5, "amount")),
        ({"type": "range", "column": "amount", "max": 99.5}, bad(lambda x: x <= 99.5, "amount")),
        ({"type": "range", "column": "id", "min": 10.5}, bad(lambda x: x >= 10.5, "id")),
        (
            {"type": "range", "column": "due", "min": yesterday, "max": "${bizdate}"},
            bad(lambda x: yesterday <= x <= DAY, "due"),
        ),
        ({"type": "range", "column": "seen", "min": "${bizdate}"}, bad(lambda x: x.date() >= DAY, "seen")),
        ({"type": "accepted_values", "column": "word", "values": [*ACCEPTED, None]}, bad(ACCEPTED.count, "word")),
        ({"type": "accepted_values", "column": "id", "values": [1, 2, 3]}, bad([1, 2, 3].count, "id")),
        ({"type": "pattern", "column": "code", "pattern": r"^[a-z]\d$"}, bad(re.compile(r"^[a-z]\d$").search, "code")),
        ({"type": "pattern", "column": "id", "pattern": "5"}, bad(lambda x: "5" in str(x), "id")),
        ({"type": "row_count", "min": 1000}, 1000 - len(rows)),
        ({"type": "row_count", "min": 1, "max": 10}, len(rows) - 10),
        ({"type": "freshness", "column": "seen", "max_age": "1h"}, len(rows)),
        ({"type": "freshness", "column": "seen", "max_age": "1 day"}, 0),
        ({"type": "freshness", "column": "due", "max_age": "1h"}, 0),
        ({"type": "references", "column": "id", "to": "parents"}, orphans(["id"], ["id"])),
        ({"type": "references", "column": "word", "to": "parents", "to_column": "code"}, orphans(["word"], ["code"])),
        ({"type": "references", "columns": ["code", "due"], "to": "parents"}, orphans(*[["code", "due"]] * 2)),
        ({"type": "condition", "condition": "id < 20 OR id % 2 = 0"}, bad(lambda x: x < 20 or x % 2 == 0, "id")),
    ], len(rows)


def compare(dwh, seed, options=""):
    has_nan = dwh.kind not in ("mariadb", "sqlite")
    rows, parents = random_rows(seed, has_nan), random_rows(-seed - 100, has_nan)[:8]
    fill(dwh, "orders", rows, options)
    fill(dwh, "parents", parents)
    expected, total = rules_and_counts(rows, parents)
    results = dwh.check(*(rule for rule, _ in expected), partition="dt = '${bizdate}'")
    found = [(rule, result.error or result.bad_rows) for (rule, _), result in zip(expected, results, strict=True)]
    assert found == expected
    assert {result.rows for result in results} == {total}
    assert [result.status for result in results] == [Status.FAIL if count else Status.PASS for _, count in expected]
    return results


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dwh", ["postgres", "mariadb", "duckdb", "sqlite", "clickhouse"], indirect=True)
def test_counts_agree_with_python(dwh, seed):
    for result in compare(dwh, seed):
        shown = dwh.run(result.sql)
        if shown is not None and result.type not in ("unique", "row_count", "freshness"):
            assert len(shown) == min(result.bad_rows, 100), result.sql


@pytest.mark.parametrize("dwh", ["spark"], indirect=True)
def test_a_partitioned_hive_table_in_spark(dwh):
    dwh.run("SET hive.exec.dynamic.partition.mode=nonstrict", "SET spark.sql.session.timeZone=UTC")
    compare(dwh, 0, "STORED AS PARQUET PARTITIONED BY (dt)")
    (refused,) = dwh.check({"type": "not_null", "column": "id"})
    assert "orders is partitioned by dt" in refused.error
