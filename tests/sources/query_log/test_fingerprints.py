import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldline.sources.query_log.fingerprints import Fingerprints
from fieldline.sources.query_log.shapes import classify, shortened
from fieldline.sql import Schemas, Session, redact
from fieldline.sql.engines import engine_for
from tests.support.query_logs import SUFFIXES, Log
from tests.support.workspace import Workspace

TEMPLATES = [
    "insert into t select a, b, {} from s where c = {} group by {}",
    "insert into t select {} from s order by {}, {}",
    "insert into t select * from s pivot (sum(a) for b in ({}, {})) where c = {}",
    "copy t from {} with ({}) {}",
    "insert into identifier({}) select named_struct({}, {}) from s",
    "set search_path to {}, {} {}",
    "select set_config({}, {}, false) {}",
    "update t set a = {} {} , b = {} from s",
    "do $$ begin insert into t select {} from s group by {}; end $$ {}",
]
TOKENS = [
    *["1", "2", "0", "12345", "1.5", "1e3", "$1", "'a'", "'b'", "'?'", "''", "'it''s'", "'/x.csv'", "'s3://b/k'"],
    *['"a"', '"b\'"', "`a`", r"'a\'", r"'a\b'", r"E'\'b'", r"'\\'", "$$a'$$", "'''a'''", "'search_path'", "a", "b"],
    *["/* ' */", "/* /* */ a */", "/* /* */ b */", "-- '\n", "--\ra\n", "# '\n", "// '\n", "'--'", "'/*'"],
]


@pytest.mark.parametrize("dialect", ["postgres", "hive", "snowflake", "bigquery", "clickhouse", "trino", "mysql"])
def test_the_shape_is_what_the_redactor_gives(dialect):
    """One memory for all examples, so that each meets the skeletons of those before it."""
    engine = engine_for(dialect)
    fingerprints, tokens = Fingerprints(engine), st.sampled_from(TOKENS)

    @settings(max_examples=30)
    @given(st.sampled_from(TEMPLATES), st.lists(tokens, min_size=3, max_size=3), st.integers(0, 2))
    def check(template, values, slot):
        for token in TOKENS:
            sql = template.format(*values[:slot], token, *values[slot + 1 :])
            found = fingerprints.shape(sql).sql
            if found or not sql.startswith("select"):
                assert found.split() == classify(shortened(redact(sql, dialect), engine), engine).sql.split(), sql

    check()


TABLES = "".join(f"create table {schema}.{name} (x int, y int);" for schema in ("public", "m") for name in "abt")
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            "insert into {0} select x, y from {1} where x > {2} order by {2}",
            "insert into {0} select min(x), {2} from {1} where y in ({2}, 7) group by y",
            "insert into {0} select x, y from {1} group by {2}, y",
            "update {0} u set x = s.y + {2} from {1} s where s.x = u.x -- {2}",
            "create temp table if not exists a as select y as x, '{2}' as y from b",
            "drop table if exists pg_temp.a",
            "set search_path to {3}",
        ]
    ),
    st.sampled_from("at"),
    st.sampled_from("ab"),
    st.integers(1, 2),
    st.sampled_from(["m", "'public'", "'m'"]),
)


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.integers(1, 2), STATEMENTS), min_size=10, max_size=40), st.sampled_from(SUFFIXES), st.data()
)
def test_the_graph_is_that_of_tracing_every_statement(entries, suffix, data):
    schemas = {f"shop.{schema}.{name}": {"x": "int", "y": "int"} for schema in ("public", "m") for name in "abt"}
    sessions = {pid: Session("postgres", Schemas(schemas), database="shop", schema="public") for pid in (1, 2)}
    expected = {
        (f"{table}.{column}", ".".join(filter(None, [target, target_column])), str(kind))
        for pid, sql in entries
        for write in sessions[pid].trace(sql).writes
        for table, column, target, target_column, kind in write.edges
    }
    cut = data.draw(st.integers(0, len(entries)))
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
        workspace = Workspace(Path(folder), monkeypatch)
        log = Log(workspace, suffix, schema=TABLES)
        log.sync(*entries[:cut])
        log.sync(*entries[cut:])
        assert workspace.edges("log") == expected
