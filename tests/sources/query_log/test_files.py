import gzip

import pytest
from fsspec.implementations.memory import MemoryFileSystem

from fieldline.sources.query_log import source
from fieldline.sources.query_log.formats import base
from fieldline.sources.query_log.sessions import Sessions
from tests.support.query_logs import SUFFIXES, Log, failing

A, B, C = (f"insert into t (x) select x from {name}" for name in "abc")


def test_a_file_is_read_once_under_any_name(workspace):
    log = Log(workspace)
    log.sync(A)
    log.append(B)
    log.path("server.1").write_bytes(gzip.compress(log.path().read_bytes()))
    log.path().write_text(log.text(C))
    assert log.sync().counts["statements"] == 2
    log.path().rename(log.path("server.2"))
    assert log.sync().counts["statements"] == 0
    assert log.edges() == {"a.x>t.x", "b.x>t.x", "c.x>t.x"}


def test_files_are_read_by_time_and_not_by_name(workspace):
    log = Log(workspace)
    log.append("begin", A, name="z")
    log.sync("rollback", B, name="a")
    assert log.edges() == {"b.x>t.x"}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_may_be_caught_at_any_byte(workspace, suffix):
    log = Log(workspace, suffix)
    long = 'insert into t (x)\nselect "x" from a\n, unnest(array[1]) as u(n) where false'.replace('"x"', 'a."x"')
    data = log.text(long, *failing(B), "begin", "insert into t (y)\nselect 1 as y\n+ 1", C, "commit").encode()
    line_ends = {index + 1 for index, byte in enumerate(data) if byte == 10}
    for cut in sorted(line_ends | {*range(1, len(data), 97)}):
        log.path().write_bytes(data[:cut])
        log.sync()
    assert log.edges() == {"a.x>t.x", "c.x>t.x"}
    assert len(workspace.derivations("log")) == 2


def test_a_killed_run_resumes(workspace, monkeypatch):
    log, follow, calls = Log(workspace), Sessions.follow, []
    log.append("set search_path to m", "begin", *(f"insert into t (x) select x from a{n}" for n in range(20)), "commit")

    def dying(sessions, events):
        calls.append(len(events))
        if len(calls) == 4:
            raise KeyboardInterrupt
        follow(sessions, events)

    monkeypatch.setattr(base, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(source, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Sessions, "follow", dying)
    with pytest.raises(KeyboardInterrupt):
        log.sync()
    assert log.sync().counts["statements"] == 23 - sum(calls[:3]) < 23
    assert log.edges() == {f"m.a{n}.x>m.t.x" for n in range(20)}


def test_a_statement_may_quote_log_lines(workspace, monkeypatch):
    monkeypatch.setattr(base, "BLOCK_BYTES", 400)
    log = Log(workspace)
    report = log.sync(B, f"{A} where note = '\n{log.text(*[C] * 9)}'", B)
    assert (log.edges(), report.problems) == ({"a.x>t.x", "b.x>t.x"}, [])


def test_damage_costs_only_what_is_damaged(workspace):
    log = Log(workspace, min_traced=0)
    log.path().write_text(log.text(A) + "no record\n" + log.text(B))
    log.path("binary").write_bytes(bytes(200))
    log.path("short").write_bytes(gzip.compress(log.text(C).encode())[:-20])
    report = log.sync()
    assert "logs/binary.csv is neither UTF-8 text nor gzip" in report.failure
    assert {(problem.where, problem.line) for problem in report.problems} == {
        ("logs/server.csv", 2),
        ("logs/binary.csv", None),
        ("logs/short.csv", None),
    }
    assert log.edges() == {"a.x>t.x", "b.x>t.x"}


def test_object_storage(workspace):
    from airflow.sdk.io.store import attach

    storage = attach("memory", fs=MemoryFileSystem()).fs
    log = Log(workspace, path="memory://bucket/logs/*.gz")
    storage.pipe("/bucket/logs/1.csv.gz", gzip.compress(log.text(A).encode()))
    assert [log.sync().counts["statements"] for _ in range(2)] == [1, 0]
    assert log.edges() == {"a.x>t.x"}


@pytest.mark.parametrize(
    ("prefix", "setting", "database"),
    [
        ("2026-01-05 02:00:01.000 UTC [7] ", None, "main"),
        ("2026-01-05 02:00:01 UTC:10.0.0.1(5000):etl@other:[7]:", None, "other"),
        ("2026-01-05 02:00:01 CET [7]: [1-1] user=etl,db=other,app=a@b,client=[local] ", None, "other"),
        ("2026-01-05 02:00:01 +03 [7-2] etl@example.com@other ", None, "other"),
        ("2026-01-05 02:00:01 UTC-6b38fa7a.7-", None, "main"),
        ("1767578401.000|7    |other|", "%n|%-5p|%q%d|", "other"),
    ],
)
def test_line_prefixes(workspace, prefix, setting, database):
    log = Log(workspace, "log", warehouse={"database": "main"}, log_line_prefix=setting)
    log.path().write_text(f"{prefix}LOG:  00000: statement: {A}\r\n")
    assert not log.sync().problems
    assert log.edges() == {f"{database}.a.x>{database}.t.x"}


def test_a_prefix_without_a_process_is_refused(workspace):
    log = Log(workspace, "log")
    log.path().write_text(f"2026-01-05 02:00:01 UTC LOG:  statement: {A}\n")
    assert "logs/server.log, line 1: the line's prefix shows no process id" in log.sync().failure


def test_hive_pairs_the_threads_of_a_query_across_runs(workspace):
    log = Log(workspace, "log", "hive")
    first, second = (f"{digit * 8}-0000-0000-0000-000000000000 HiveServer2-Handler-Pool: Thread-1" for digit in "12")
    lines = [
        (first, "Compiling command(queryId=q1): use mart"),
        ("Background: 1", "Executing command(queryId=q1): use mart"),
        ("Background: 1", "Completed executing command(queryId=q1); Time taken: 1 seconds"),
        (first, f"Compiling command(queryId=q2): {A}"),
        (second, f"Compiling command(queryId=q3): {B}"),
        ("Background: 2", f"Executing command(queryId=q2): {A}\nwhere x = 'secret'"),
        ("Background: 1", f"Executing command(queryId=q3): {B}"),
        ("Background: 1", "FAILED: Execution Error\n\tat org.apache"),
        ("Background: 2", "Completed executing command(queryId=q2); Time taken: 1 seconds"),
        ("Background: 1", "Completed executing command(queryId=q3); Time taken: 1 seconds"),
    ]
    for thread, message in lines:
        with log.path().open("a") as file:
            file.write(f"2026-01-05T02:00:01,000  INFO [{thread}] ql.Driver: {message}\n")
        report = log.sync()
    assert not report.problems
    assert log.edges() == {"mart.a.x>mart.t.x"}


@pytest.mark.parametrize(("suffix", "wrong"), [("csv", "csv"), ("json", "jsonl"), ("log", "csv")])
def test_a_server_log_is_not_taken_for_an_export(workspace, suffix, wrong):
    log = Log(workspace, suffix, format=wrong)
    assert "Set `format: postgres`" in log.sync(*failing(A), B).failure
    assert not log.edges()


def test_a_path_fails_only_if_it_never_had_a_log(workspace):
    log = Log(workspace)
    assert "No file matches logs/*" in log.sync().failure
    log.sync(A)
    log.path().unlink()
    report = log.sync()
    assert (report.failure, [problem.cause for problem in report.problems]) == ("", ["no_files"])
