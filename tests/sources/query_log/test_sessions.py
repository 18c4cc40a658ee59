import pytest

from fieldline.sources.query_log.formats import base
from tests.support.query_logs import SUFFIXES, Error, Log, Message, failing

A, B, C = (f"insert into t (x) select x from {name}" for name in "abc")
STAGE = "create temp table a as select y as x from b"

CASES = {
    "failure": ([*failing(A), B], "b.x>t.x"),
    "late failure": ([A, (2, B), (2, C), Error(A)], "b.x>t.x c.x>t.x"),
    "failure after a success": ([A, *failing(A)], "a.x>t.x"),
    "failure before running": ([A, Error("insrt"), B, Error(B, before_running=True)], "a.x>t.x b.x>t.x"),
    "interleaved": (["begin", (2, "begin"), A, (2, B), (2, "rollback"), "commit"], "a.x>t.x"),
    "aborted": (["begin", A, *failing(B), "commit", C], "c.x>t.x"),
    "failed commit": (["begin", A, *failing("commit"), B], "b.x>t.x"),
    "savepoint": (["begin", A, "savepoint s", B, *failing(C), "rollback to s", "end"], "a.x>t.x"),
    "released": (["begin", "savepoint s", A, "savepoint s", B, "release s", "rollback to s", C, "commit"], "c.x>t.x"),
    "chain": (["begin", A, "commit and chain", B, "rollback"], "a.x>t.x"),
    "disconnection": (["begin", A, Message("disconnection: session time: 0:00:01"), B, "commit"], "b.x>t.x"),
    "one message": ([f"begin; {A}; commit; {B}; rollback", f"begin; {C}"], "a.x>t.x"),
    "search path": (["set search_path to m", A, (2, B)], "m.a.x>m.t.x b.x>t.x"),
    "rolled back setting": (["begin", "set search_path to m", "rollback", A], "a.x>t.x"),
    "local setting": (["begin", "set local search_path to m", A, "commit", B], "m.a.x>m.t.x b.x>t.x"),
    "temporary": ([STAGE, A, (2, A)], "b.y>t.x a.x>t.x"),
    "temporary in two sessions": ([STAGE, (2, STAGE.replace("m b", "m c")), A, (2, A)], "b.y>t.x c.y>t.x"),
    "refilled": ([STAGE, "truncate a", "insert into a select z from c", A], "c.z>t.x"),
    "dropped on commit": (["begin", STAGE.replace(" as s", " on commit drop as s"), "commit", A], "a.x>t.x"),
    "discarded": ([STAGE, "set search_path to m", "discard all", A], "a.x>t.x"),
    "prepared": ([f"prepare p (int) as {A} where x = $1", f"prepare q as {B}", "execute p(1)"], "a.x>t.x"),
    "swap by rename": (
        ["begin", "create table n as select x from a", "drop table t", "alter table n rename to t", "commit"],
        "a.x>t.x",
    ),
    "dropped table": (["create table u as select x from a", "drop table u"], ""),
    "scratch table": (["create table a as select x from b", A, "drop table a"], "b.x>a.x a.x>t.x"),
    "replaced view": ([f"create or replace view v as select x from {name}" for name in "ab"], "b.x>v.x"),
    "failed definition": (
        ["create table a (x int)", *failing("create table a (y int)"), "create table u as select * from a"],
        "a.x>u.x",
    ),
    "altered": (
        [
            "create table a (x int)",
            "create table u as select * from a",
            "alter table a add column y int",
            "create table v as select * from a",
        ],
        "a.x>u.x a.x>v.x a.y>v.y",
    ),
}


@pytest.mark.parametrize(
    ("suffix", "case"), [(suffix, case) for suffix in SUFFIXES for case in CASES if suffix == "log" or "ail" in case]
)
def test_in_one_run(workspace, monkeypatch, suffix, case):
    monkeypatch.setattr(base, "BLOCK_BYTES", 300)
    entries, expected = CASES[case]
    log = Log(workspace, suffix)
    assert not log.sync(*entries).problems
    assert log.edges() == set(expected.split())


@pytest.mark.parametrize("case", CASES)
def test_with_a_run_and_a_new_file_after_each_line(workspace, case):
    entries, expected = CASES[case]
    log = Log(workspace)
    for number, entry in enumerate(entries):
        log.sync(entry, name=str(number))
    assert log.edges() == set(expected.split())
