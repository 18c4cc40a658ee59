"""Where other tools, or the obvious SQL, give a wrong answer."""

import time

import psycopg
import pytest

from fieldline.quality.results import Status
from fieldline.quality.rules import Rule

everywhere = pytest.mark.parametrize("dwh", ["postgres", "mariadb", "duckdb", "sqlite"], indirect=True)
on_postgres = pytest.mark.parametrize("dwh", ["postgres"], indirect=True)
ID_IS_FILLED = {"type": "not_null", "column": "id"}


def orders(dwh, columns, *rows):
    dwh.run(f"CREATE TABLE orders ({columns})", f"INSERT INTO orders VALUES ({'), ('.join(rows)})")


@everywhere
def test_an_empty_partition_is_never_a_pass(dwh):
    orders(dwh, "id INT, dt DATE", "1, '2026-03-09'")
    rules = [ID_IS_FILLED, {"type": "range", "column": "id", "min": 0}, {"type": "row_count", "max": 5}]
    results = dwh.check(*rules, partition="dt = '${bizdate}'")
    assert [(result.status, result.rows) for result in results] == [(Status.EMPTY, 0)] * 3


@everywhere
def test_nulls_are_left_to_not_null_and_unique_counts_surplus_rows(dwh):
    orders(dwh, "id INT", "NULL", "NULL", "1", "1", "1", "2", "2", "7")
    assert dwh.counts(
        ID_IS_FILLED,
        {"type": "range", "column": "id", "min": 1, "max": 7},
        {"type": "accepted_values", "column": "id", "values": [1, 2, None]},
        {"type": "condition", "condition": "id > 0"},
        {"type": "unique", "column": "id"},
    ) == [2, 0, 1, 0, 3]


def test_unique_holds_within_the_partition(dwh):
    orders(dwh, "id INT, dt TEXT", "1, '2026-03-09'", "1, '2026-03-10'")
    assert dwh.counts({"type": "unique", "column": "id"}, partition="dt = '${bizdate}'") == [0]
    assert dwh.counts({"type": "unique", "column": "id"}) == [1]


@on_postgres
@pytest.mark.parametrize("kind", ["real", "double precision", "numeric"])
def test_nan_does_not_pass_a_lower_bound(dwh, kind):
    orders(dwh, f"amount {kind}", "'NaN'", "1")
    assert dwh.counts({"type": "range", "column": "amount", "min": 0}) == [1]


@everywhere
def test_a_single_precision_value_on_the_bound_is_within_it(dwh):
    orders(dwh, f"rate {'REAL' if dwh.kind == 'postgres' else 'FLOAT'}", "0.1", "0.2")
    rules = {"type": "range", "max": 0.1}, {"type": "accepted_values", "values": [0.1, 0.2]}
    assert dwh.counts(*({**rule, "column": "rate"} for rule in rules)) == [1, 0]


@everywhere
def test_booleans_and_big_integers_keep_their_meaning(dwh):
    orders(dwh, "id BIGINT, paid BOOLEAN", "9007199254740993, TRUE", "9007199254740992, FALSE")
    assert dwh.counts(
        {"type": "range", "column": "id", "max": 9007199254740992},
        {"type": "accepted_values", "column": "paid", "values": [True]},
    ) == [1, 1]


@pytest.mark.parametrize(
    ("thresholds", "bad_rows", "rows", "status"),
    [
        ({}, 1, 2_000_000, "fail"),
        ({"fail": "0.1%"}, 2000, 2_000_000, "pass"),
        ({"fail": "0.1%"}, 2001, 2_000_000, "fail"),
        ({"fail": "7%"}, 7, 100, "pass"),
        ({"fail": "0%"}, 1, 10**18, "fail"),
        ({"warn": 0, "fail": "5%"}, 5, 100, "warn"),
        ({"warn": 0, "fail": "5%"}, 0, 100, "pass"),
        ({"warn": 2}, 100, 100, "warn"),
        ({"fail": 2}, 2, 100, "pass"),
    ],
)
def test_a_threshold_is_compared_exactly(thresholds, bad_rows, rows, status):
    assert Rule.model_validate({**ID_IS_FILLED, **thresholds}).judge(bad_rows, rows)[0] == status


@everywhere
def test_names_are_folded_and_then_quoted(dwh):
    quote, long = "`" if dwh.kind == "mariadb" else '"', "x" * 62
    names = ["Mixed Case", "select", f"{long}1", f"{long}2", "it's; --", "100%s", "plain"]
    columns = ", ".join(f"{quote}{name}{quote} INT" for name in names)
    dwh.run(f"CREATE TABLE {quote}Order Lines{quote} ({columns})")
    dwh.run(f"INSERT INTO {quote}Order Lines{quote} VALUES (NULL, 1, NULL, 1, NULL, 1, NULL)")
    rules = [{"type": "not_null", "column": name} for name in [*names, "PLAIN", '"Mixed Case"', "mixed case"]]
    assert dwh.counts(*rules, table='"Order Lines"') == [1, 0, 1, 0, 1, 0, 1, 1, 1, 1]


@everywhere
def test_a_partition_with_or_keeps_its_brackets(dwh):
    orders(dwh, "id INT, region VARCHAR(2)", "1, 'eu'", "NULL, 'us'", "NULL, 'jp'")
    (result,) = dwh.check(ID_IS_FILLED, partition="region = 'eu' OR region = 'us' -- two of them")
    assert (result.bad_rows, result.rows) == (1, 2)
    assert "WHERE (region = 'eu' OR region = 'us') AND" in result.sql


@everywhere
@pytest.mark.parametrize("partition", ["{} = ${{bizdate}}", "{} = '${{bizdate}}'", "{} IN (${{bizdate}})"])
def test_the_day_takes_the_type_of_its_column(dwh, partition):
    orders(dwh, "id INT, day DATE, text VARCHAR(10), number INT", "1, '2026-03-10', '20260309', 20260309")
    compact = {"format": "%Y%m%d", "offset_days": -1}
    for column, bizdate in ("day", {}), ("text", compact), ("number", compact):
        assert [each.rows for each in dwh.check(ID_IS_FILLED, partition=partition.format(column), bizdate=bizdate)] == [
            1
        ]


@pytest.mark.parametrize("dwh", ["postgres", "duckdb"], indirect=True)
def test_freshness_minds_time_zones(dwh):
    orders(dwh, "instant TIMESTAMPTZ, local TIMESTAMP", "'2026-03-10 19:30+09', '2026-03-10 19:30'")
    dwh.configure(bizdate={"timezone": "Asia/Tokyo"})
    rules = [
        {"type": "freshness", "column": name, "max_age": age} for name in ("instant", "local") for age in ("1h", "2h")
    ]
    assert dwh.counts(*rules) == [1, 0, 1, 0]


@everywhere
def test_a_rule_that_the_warehouse_refuses_leaves_the_others(dwh):
    orders(dwh, "id INT", "NULL", "1")
    broken = {"type": "condition", "condition": "no_such_function(id) > 0"}
    results = dwh.check(ID_IS_FILLED, broken, {"type": "unique", "column": "id"}, {"type": "row_count"})
    assert [result.status for result in results] == ["fail", "error", "pass", "pass"]


@pytest.mark.parametrize("dwh", ["postgres", "duckdb"], indirect=True)
def test_an_error_does_not_quote_the_value_that_caused_it(dwh, caplog):
    orders(dwh, "card TEXT", "'secret-4111'")
    (result,) = dwh.check({"type": "condition", "condition": "CAST(card AS INT) > 0"})
    assert result.status is Status.ERROR
    assert "InvalidTextRepresentation (22P02)" in result.error or "ConversionException" in result.error
    assert "secret" not in f"{result} {caplog.text}"


@on_postgres
def test_a_condition_cannot_write(dwh):
    orders(dwh, "id INT", "1")
    dwh.run("CREATE SEQUENCE numbers")
    (result,) = dwh.check({"type": "condition", "condition": "nextval('numbers') > 0"})
    assert "ReadOnlySqlTransaction" in result.error


@pytest.mark.parametrize("dwh", ["postgres", "mariadb", "duckdb", "sqlite", "clickhouse"], indirect=True)
def test_a_slow_query_is_cancelled_and_not_tried_again(dwh, monkeypatch):
    monkeypatch.setattr("fieldline.quality.queries.GRACE", 60)  # a server has to stop the query by itself
    dwh.run("CREATE TABLE numbers (n INT)", f"INSERT INTO numbers VALUES {', '.join(f'({n})' for n in range(2000))}")
    crossed = "numbers a, numbers b, numbers c, numbers d"
    dwh.run(f"CREATE VIEW orders AS SELECT a.n + b.n + c.n + d.n AS id FROM {crossed}")
    dwh.configure(quality={"timeout": 0.3})
    started = time.monotonic()
    results = dwh.check(*({"type": "condition", "condition": f"id % 7 <> {n}"} for n in range(40)))
    assert time.monotonic() - started < 20
    assert all("cancelled after 0.3 s" in result.error and not result.retry_helps for result in results)


@pytest.mark.parametrize("dwh", ["postgres", "mariadb", "clickhouse"], indirect=True)
def test_a_partitioned_table_is_not_read_whole_by_accident(dwh):
    dwh.run(
        {
            "postgres": "CREATE TABLE orders (id INT, dt DATE) PARTITION BY LIST (dt); "
            "CREATE TABLE rest PARTITION OF orders DEFAULT",
            "mariadb": "CREATE TABLE orders (id INT, dt DATE) PARTITION BY HASH (TO_DAYS(dt))",
            "clickhouse": "CREATE TABLE orders (id INT, dt DATE) ENGINE MergeTree PARTITION BY dt ORDER BY id",
        }[dwh.kind],
        "INSERT INTO orders VALUES (1, '2026-03-10')",
    )
    assert "orders is partitioned by dt" in dwh.check(ID_IS_FILLED)[0].error
    assert dwh.counts(ID_IS_FILLED, partition="dt = '${bizdate}'") == dwh.counts(ID_IS_FILLED, full_scan=True) == [0]


@on_postgres
def test_a_view_does_not_hide_the_partitions_of_its_table(dwh, workspace):
    dwh.run(
        "CREATE TABLE orders (id INT, dt DATE) PARTITION BY LIST (dt); CREATE TABLE rest PARTITION OF orders DEFAULT; "
        "INSERT INTO orders VALUES (1, '2026-03-10'); "
        "CREATE VIEW renamed AS SELECT id, dt AS day FROM orders WHERE id > 0; "
        "CREATE VIEW stacked AS SELECT * FROM renamed; "
        "CREATE VIEW narrowed AS SELECT * FROM renamed WHERE day = '2026-03-10'; "
        "CREATE VIEW keyless AS SELECT id FROM orders; "
        "CREATE MATERIALIZED VIEW copied AS SELECT * FROM orders"
    )
    dwh.configure(sources={"tables": {"type": "database", "warehouse": "dwh"}})
    workspace.sync("tables")
    for view in "renamed", "stacked":
        assert f"{view} is partitioned by day" in dwh.check(ID_IS_FILLED, table=view)[0].error
        assert dwh.counts(ID_IS_FILLED, table=view, partition="day = '${bizdate}'") == [0]
    for view in "narrowed", "keyless", "copied":
        assert dwh.counts(ID_IS_FILLED, table=view) == [0]


@on_postgres
def test_a_catalog_that_does_not_answer_is_given_up(dwh, monkeypatch):
    monkeypatch.setattr("fieldline.quality.catalog.LEAST_TIMEOUT", 0)
    orders(dwh, "id INT", "1")
    dwh.configure(quality={"timeout": 0.3})
    with psycopg.connect(dwh.server.url(dwh.database)) as other:
        other.execute("LOCK pg_catalog.pg_partitioned_table")
        (result,) = dwh.check(ID_IS_FILLED)
    assert "statement timeout" in result.error
    assert result.retry_helps


@on_postgres
def test_a_refused_query_names_the_line_to_blame(dwh, workspace):
    orders(dwh, "id INT", "1")
    entry = "- table: orders\n  partition: {}\n  rules:\n    - {{type: condition, condition: {}}}\n"
    workspace.write("rules/r.yaml", entry.format("none_such(id) = 1", "id > 0") + entry.format("id = 1", "nil(id) > 0"))
    of_partition, of_rule = dwh.check()
    assert "r.yaml, line 2: " in of_partition.error
    assert "r.yaml, line 8: 1.rules.0: The query failed" in of_rule.error
