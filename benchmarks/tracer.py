"""The tracer against sqlglot's parser (the floor), `sqlglot.lineage` and DataHub, and its cost on large inputs."""

import gc
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sqlglot
from sqlglot.lineage import lineage
from sqlglot.schema import MappingSchema

from benchmarks.peers import DATAHUB, ENVIRONMENT, peer_python
from fieldline import Schemas, trace

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "sql"
PASSES = 5


def best_of(*jobs, passes=PASSES):
    """CPU seconds of each job. They take turns, so that other load falls on all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(passes):
        for index, job in enumerate(jobs):
            gc.collect()  # so that no job pays for the garbage of another
            start = time.process_time()
            job()
            best[index] = min(best[index], time.process_time() - start)
    return best


def tpcds(with_datahub):
    queries = [json.loads(line)["sql"] for line in (DATA / "tpcds.jsonl").read_text().splitlines()]
    tables = json.loads((DATA / "tpcds_schema.json").read_text())
    schemas = Schemas(tables)
    mapping = MappingSchema({"tpcds": {name.split(".")[1]: types for name, types in tables.items()}}, dialect="duckdb")

    def run_lineage():
        for sql in queries:
            lineage(
                None,
                sqlglot.parse_one(sql, "duckdb").expression,
                mapping,
                dialect="duckdb",
                copy=False,
                trim_selects=False,
            )

    floor, ours, theirs = best_of(
        lambda: all(sqlglot.parse(sql, "duckdb") for sql in queries),
        lambda: all(trace(sql, "duckdb", schemas) for sql in queries),
        run_lineage,
    )
    print(f"TPC-DS, CPU ms a query: parse {floor * 1e3 / 99:.2f}, Fieldline {ours * 1e3 / 99:.2f}, ", end="")
    print(f"sqlglot.lineage {theirs * 1e3 / 99:.2f}")
    yield "TPC-DS: Fieldline / sqlglot.parse", ours / floor, "<=", 2
    yield "TPC-DS: sqlglot.lineage / Fieldline", theirs / ours, ">=", 2
    if with_datahub:
        script = Path(__file__).with_name("tracer_datahub.py")
        command = [peer_python("datahub", DATAHUB), script, DATA]
        datahub = float(subprocess.run(command, env=ENVIRONMENT, check=True, capture_output=True).stdout)
        [ours] = best_of(lambda: [trace(sql, "postgres", schemas) for sql in queries])
        print(f"Read as postgres: Fieldline {ours * 1e3 / 99:.2f}, DataHub {datahub * 1e3 / 99:.1f}")
        yield "TPC-DS: DataHub / Fieldline", datahub / ours, ">=", 10


def wide_table(size):
    columns = {f"c{index}": "int" for index in range(size)}
    items = ", ".join(f"{name} + 1 AS d{name}" for name in columns)
    return f"CREATE TABLE o AS SELECT *, {items} FROM t", {"t": columns}


def chained_ctes(size):
    """Each reads the one before it twice, which doubles the work of a tool that follows every path."""
    step = "w{0} AS (SELECT x.a + y.b AS a, y.a AS b FROM w{1} x JOIN w{1} y ON x.a = y.a)"
    steps = ", ".join(step.format(index + 1, index) for index in range(size))
    return f"CREATE TABLE o AS WITH w0 AS (SELECT * FROM t), {steps} SELECT * FROM w{size}", {"t": {"a": "", "b": ""}}


def long_union(size):
    branches = " UNION ALL ".join(f"SELECT a, b + {index} FROM t{index} WHERE a > 0" for index in range(size))
    return f"CREATE TABLE o AS {branches}", {f"t{index}": {"a": "", "b": ""} for index in range(size)}


def long_script(size):
    step = "CREATE TEMP TABLE s{0} AS SELECT a + b AS a, b FROM s{1} WHERE a > 0; INSERT INTO o SELECT * FROM s{0}"
    tables = {name: {"a": "", "b": ""} for name in ("s0", "o")}
    return ";".join(step.format(index + 1, index) for index in range(size)), tables


def large_inputs():
    shapes = [
        ("columns", wide_table, 2000),
        ("chained CTEs", chained_ctes, 500),
        ("UNION branches", long_union, 1000),
        ("temporary tables", long_script, 500),
    ]
    for name, build, size in shapes:
        ratios = [_against_parse(*build(size * factor), passes) for factor, passes in ((1, 3), (10, 1))]
        yield f"{size:,} {name}: Fieldline / parse", ratios[0], "<=", 5
        yield f"{size * 10:,} {name}: Fieldline / parse", ratios[1], "<=", 5


def _against_parse(sql, tables, passes):
    schemas = Schemas(tables)
    floor, ours = best_of(lambda: sqlglot.parse(sql, "postgres"), lambda: _traced(sql, schemas), passes=passes)
    return ours / floor


def _traced(sql, schemas):
    result = trace(sql, "postgres", schemas)
    assert result.writes and not result.problems


def large_catalog():
    tables = {f"db.s{index % 100}.t{index}": {"a": "int", "b": "int"} for index in range(100_000)}
    few = dict(list(tables.items())[:100])
    statements = [f"CREATE TABLE o AS SELECT a + b AS c FROM s{index}.t{index}" for index in range(100)] * 5
    [building] = best_of(lambda: trace(statements[0], "snowflake", Schemas(tables)), passes=3)
    print(f"100,000 tables: {building * 1e3:.0f} ms to build `Schemas` and its indexes, once")
    large, small = Schemas(tables), Schemas(few)
    times = best_of(
        *[lambda s=schemas: [trace(sql, "snowflake", s) for sql in statements] for schemas in (large, small)]
    )
    yield "100,000 tables / 100 tables", times[0] / times[1], "<=", 1.5


def start_up():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "small.sql")
        file.write_text("INSERT INTO dw.sales (total) SELECT sum(amount) FROM ods.orders")
        commands = [
            [sys.executable, "-c", "import sqlglot"],
            [Path(sys.executable).with_name("fieldline"), "trace", file, "--dialect", "hive"],
        ]
        floor, ours = map(
            min, zip(*[[_child_seconds(command) for command in commands] for _ in range(15)], strict=True)
        )
    print(f"Start-up, CPU ms: import sqlglot {floor * 1e3:.0f}, fieldline trace {ours * 1e3:.0f}")
    yield "fieldline trace / import sqlglot", ours / floor, "<=", 2


def _child_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    rows = [*tpcds("--no-datahub" not in sys.argv), *large_inputs(), *large_catalog(), *start_up()]
    missed = 0
    for name, ratio, relation, target in rows:
        is_met = ratio <= target if relation == "<=" else ratio >= target
        missed += not is_met
        print(f"{name:<48} {ratio:6.2f}  target {relation} {target}{'' if is_met else '  MISSED'}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
