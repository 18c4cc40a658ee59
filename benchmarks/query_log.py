"""A day of PostgreSQL's log from file to store, against openlineage-sql merely parsing the same statements.

uv run python -m benchmarks.query_log [STATEMENTS]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import openlineage_sql

from .query_log_workload import csvlog, schema_sql, statements

SHAPES = 2000
DISTINCT_STATEMENTS = 10_000
MIN_RATIO = 1.5
MAX_MEGABYTES = 500

CONFIG = """
store: {path: store.db}
warehouses:
  shop: {namespace: "postgres://db:5432", dialect: postgres, database: shop}
sources:
  tables: {type: sql_files, warehouse: shop, path: schema.sql}
  log: {type: query_log, format: postgres, warehouse: shop, path: day.csv}
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    report: dict[str, Any]


def sync(folder: Path, source: str) -> Run:
    """The whole command, start-up included."""
    command = [Path(sys.executable).with_name("fieldline"), "sync", source, "--no-publish", "--format", "json"]
    environment = {**os.environ, "AIRFLOW_HOME": str(folder), "FIELDLINE_CONFIG": str(folder / "fieldline.yaml")}
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"The sync failed: {output.decode()[:2000]}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(time.perf_counter() - start, cpu_seconds, usage.ru_maxrss / 1024, json.loads(output)["sources"][0])


def peer_seconds(count: int, shapes: int) -> tuple[float, float]:
    """On the clock and on the CPU, without making the statements."""
    lines, seconds, cpu_seconds = statements(count, shapes), 0.0, 0.0
    while chunk := [line.sql for line in islice(lines, 50_000)]:
        start, cpu_start = time.perf_counter(), time.process_time()
        for sql in chunk:
            openlineage_sql.parse([sql], dialect="postgres")
        seconds, cpu_seconds = seconds + time.perf_counter() - start, cpu_seconds + time.process_time() - cpu_start
    return seconds, cpu_seconds


def measure(count: int, shapes: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "fieldline.yaml").write_text(CONFIG)
        (folder / "schema.sql").write_text(schema_sql())
        with (folder / "day.csv").open("w") as log:
            log.writelines(csvlog(statements(count, shapes)))
        sync(folder, "tables")
        run = sync(folder, "log")
    if run.report["counts"]["statements"] != count or run.report["details"]["traced_share"] < 1:
        raise SystemExit(f"Not every statement was read and traced: {run.report['counts']}")
    seconds, cpu_seconds = peer_seconds(count, shapes)
    print(
        f"| {count:,} | {shapes:,} | {run.seconds:.1f} s | {run.megabytes:.0f} MB | {seconds:.1f} s "
        f"| {seconds / run.seconds:.2f} | {cpu_seconds / run.cpu_seconds:.2f} |",
        flush=True,
    )
    return seconds / run.seconds, run.megabytes


def main() -> int:
    print("| Statements | Shapes | File to store | Peak memory | Peer, parsing only | Ratio | Ratio of CPU time |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    ratio, megabytes = measure(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, SHAPES)
    measure(DISTINCT_STATEMENTS, DISTINCT_STATEMENTS)
    if missed := ratio < MIN_RATIO or megabytes >= MAX_MEGABYTES:
        print(f"Missed: the first row needs a ratio of {MIN_RATIO}, in under {MAX_MEGABYTES} MB.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
