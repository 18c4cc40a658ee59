"""30 rules on a partition of 2 million rows in PostgreSQL: Fieldline beside tuned SQL, Soda Core and Airflow's checks.

Every tool is timed in a warm process, from reading its rules to having its results, connections included.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psycopg
import yaml

from benchmarks import quality_workload as workload
from benchmarks.peers import ENVIRONMENT, peer_python
from fieldline.project import Project
from fieldline.quality import alerts
from fieldline.quality.checker import Checker
from fieldline.quality.runs import run_for
from tests.support.postgres import running_postgres

MAIN_SETTINGS = {"work_mem": "256MB", "max_parallel_workers_per_gather": "0", "jit": "off"}
TARGETS = {"Tuned SQL": 1 / 1.1, "Soda Core": 2, "Airflow checks": 4}  # its time over Fieldline's, at least
FAILING_RULES = 5

_SODA = """
import logging, sys
from soda_core.contracts import verify_contract_locally

logging.disable()
answers, sys.stdout = sys.stdout, sys.stderr
for _ in sys.stdin:
    session = verify_contract_locally(data_source_file_path="source.yaml", contract_file_path="contract.yaml")
    outcomes = [check.outcome.name for check in session.contract_verification_results[0].check_results]
    print(outcomes.count("PASSED"), outcomes.count("FAILED"), file=answers, flush=True)
"""


def tuned_sql(url):
    with psycopg.connect(url) as connection:
        return list(connection.execute(workload.tuned_sql()).fetchone()[:28])


def fieldline(folder):
    with Project.load(folder / "fieldline.yaml") as project:
        checker = Checker(project)
        checker.read_rules()
        (table,) = checker.tables()
        check = checker.check(table, run_for("benchmark", workload.DAY, project.config.bizdate))
        alerts.record(checker, table, check)
    assert sum(result.status != "pass" for result in check.results) == FAILING_RULES, check
    return [result.bad_rows for result in check.results[:28]]


def airflow_checks():
    from airflow.providers.common.compat.sdk import AirflowException
    from airflow.providers.common.sql.operators.sql import SQLColumnCheckOperator, SQLTableCheckOperator

    columns, checks = workload.airflow_checks()
    common = {"task_id": "check", "conn_id": "dwh", "table": "orders", "partition_clause": workload.PARTITION}
    for operator in (
        SQLColumnCheckOperator(column_mapping=columns, **common),
        SQLTableCheckOperator(checks=checks, **common),
    ):
        with suppress(AirflowException):
            operator.execute({})
    outcomes = [check["success"] for listed in columns.values() for check in listed.values()]
    assert [*outcomes, *(check["success"] for check in checks.values())].count(False) == FAILING_RULES


@contextmanager
def soda(folder, port, database):
    login = {"host": "127.0.0.1", "port": port, "user": "tester", "password": "unused", "database": database}
    (folder / "source.yaml").write_text(yaml.safe_dump({"type": "postgres", "name": "dwh", "connection": login}))
    (folder / "contract.yaml").write_text(yaml.safe_dump(workload.soda_contract(database)))
    command = [peer_python("soda", "soda-postgres==4.28.0"), "-c", _SODA]
    environment = ENVIRONMENT | {"SODA_CORE_TELEMETRY_ENABLED": "false"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as process:

        def verify():
            print(file=process.stdin, flush=True)
            assert process.stdout.readline().split() == [str(30 - FAILING_RULES), str(FAILING_RULES)]

        yield verify


def prepare(folder, url):
    os.environ |= {"AIRFLOW_HOME": str(folder), "AIRFLOW_CONN_DWH": url, "AIRFLOW__LOGGING__LOGGING_LEVEL": "CRITICAL"}
    (folder / "rules.yaml").write_text(json.dumps(workload.fieldline_rules()))
    (folder / "fieldline.yaml").write_text("warehouses: {dwh: {conn_id: dwh}}\nrules: [rules.yaml]")


def time_rounds(tools, rounds):
    """The order rotates, so that no tool always follows the same one."""
    names, seconds = list(tools), {name: [] for name in tools}
    for number in range(rounds):
        first, counts = number % len(names), {}
        for name in names[first:] + names[:first]:
            started = time.perf_counter()
            counts[name] = tools[name]()
            seconds[name].append(time.perf_counter() - started)
        assert counts["Fieldline"] == counts["Tuned SQL"]
    return seconds


def report(settings, seconds):
    ratios = {}
    for name, times in seconds.items():
        each = [theirs / ours for theirs, ours in zip(times, seconds["Fieldline"], strict=True)]
        ratios[name] = median(each)
        print(f"| {settings} | {name} | {median(times):.2f} | {ratios[name]:.2f} ({min(each):.2f}-{max(each):.2f}) |")
    return ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--stock-rounds", type=int, default=2)
    arguments = parser.parse_args()
    with running_postgres("shared_buffers=1GB", "autovacuum=off") as server, tempfile.TemporaryDirectory() as name:
        # Most servers compare text by a locale, and the tests' server has none.
        server.run("postgres", "CREATE DATABASE shop TEMPLATE template0 LOCALE 'C.UTF-8'")
        folder, url = Path(name), server.url("shop")
        prepare(folder, url)
        with soda(folder, server.port, "shop") as verify:
            tools = {
                "Fieldline": lambda: fieldline(folder),
                "Tuned SQL": lambda: tuned_sql(url),
                "Soda Core": verify,
                "Airflow checks": airflow_checks,
            }
            server.run("shop", workload.create_script(100_000))
            time_rounds(tools, 1)  # loads every tool's modules
            server.run("shop", f"DROP TABLE orders; {workload.create_script(arguments.rows)}")
            server.run("shop", "VACUUM (FREEZE, ANALYZE) orders")
            print("| Settings | Tool | Median s | x Fieldline (range) |\n| --- | --- | --- | --- |")
            if arguments.stock_rounds:
                report("stock", time_rounds(tools, arguments.stock_rounds))
            for setting, value in MAIN_SETTINGS.items():
                server.run("shop", f"ALTER DATABASE shop SET {setting} = '{value}'")
            ratios = report("main", time_rounds(tools, arguments.rounds))
    missed = [name for name, target in TARGETS.items() if ratios[name] < target]
    for name in missed:
        print(f"Missed: {name} should take at least {TARGETS[name]:.2f} times as long as Fieldline.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
