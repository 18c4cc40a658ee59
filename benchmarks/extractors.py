"""What a task's START and COMPLETE cost with the extractor, beside the stock provider, on PostgreSQL.

As in Airflow's listener, each event is made in a fresh fork of the task's process, and each round in a fresh task
process. What the extractor loads there beforehand counts towards its START.
"""

import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from types import SimpleNamespace

ROUNDS = 3
SIZES = {
    "1 statement, 10 columns": (1, 10),
    "10 statements, 30 columns": (10, 30),
    "50 statements, 30 columns": (50, 30),
}
LIMIT = 2.0  # seconds for one event; Airflow drops it at 10


def script(statements, columns):
    names = [f"c{number}" for number in range(columns)]
    tables = [f"{side}{number}" for side in "abt" for number in range(statements)]
    ddl = ";".join(f"CREATE TABLE {table} ({', '.join(f'{name} int' for name in names)})" for table in tables)
    values = ", ".join(f"a.{name} + b.{name} AS {name}" for name in names)
    inserts = (f"INSERT INTO t{n} SELECT {values} FROM a{n} a JOIN b{n} b ON a.c0 = b.c0" for n in range(statements))
    return ddl, ";\n".join(inserts)


def in_fork(extract, outputs):
    started = time.perf_counter()
    if not (pid := os.fork()):
        try:
            lineage = extract()
            os._exit(len(lineage.outputs) != outputs or "extractionError" in lineage.run_facets)
        finally:
            os._exit(2)
    assert os.waitpid(pid, 0)[1] == 0, "the event lacks its lineage"
    return time.perf_counter() - started


def in_task(extractor, outputs):
    """Seconds for START and for COMPLETE."""
    from fieldline.tasks.preloading import on_task_instance_running

    instance = SimpleNamespace(state="success", run_id="run", map_index=-1, task=extractor.operator)
    reader, writer = multiprocessing.Pipe(duplex=False)

    def task():
        started = time.perf_counter()
        if hasattr(extractor, "sql_work"):
            on_task_instance_running(instance)
        loading = time.perf_counter() - started
        start = in_fork(extractor.extract, outputs)
        writer.send((loading + start, in_fork(lambda: extractor.extract_on_complete(instance), outputs)))

    process = multiprocessing.get_context("fork").Process(target=task)
    process.start()
    process.join()
    assert process.exitcode == 0
    return reader.recv()


def measure(server, label):
    from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
    from airflow.providers.openlineage.extractors.base import DefaultExtractor
    from airflow.providers.openlineage.plugins.listener import get_openlineage_listener

    statements, columns = SIZES[label]
    ddl, sql = script(statements, columns)
    os.environ[f"AIRFLOW_CONN_DWH{statements}"] = server.url(server.create_database(ddl), "postgres")
    operator = SQLExecuteQueryOperator(task_id=f"task{statements}", conn_id=f"dwh{statements}", sql=sql)
    operator.execute({})
    ours = get_openlineage_listener().extractor_manager.get_extractor_class(operator)
    sides = [DefaultExtractor(operator), ours(operator)]
    rounds = [[*in_task(sides[0], statements), *in_task(sides[1], statements)] for _ in range(ROUNDS)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("FIELDLINE_CONFIG", None)
        os.environ |= {
            "AIRFLOW_HOME": home,
            "AIRFLOW__LOGGING__LOGGING_LEVEL": "ERROR",
            "AIRFLOW__OPENLINEAGE__EXECUTION_TIMEOUT": "60",  # so that a slow event is measured, not cut short
            "AIRFLOW__OPENLINEAGE__EXTRACTORS": "fieldline.extractors.SqlExtractor",
            "AIRFLOW__OPENLINEAGE__TRANSPORT": '{"type": "console"}',  # without one, lineage is off and nothing loads
        }
        from tests.support.postgres import running_postgres

        with running_postgres() as server:
            rows = {label: measure(server, label) for label in SIZES}
    print("| Task | Stock START | Stock COMPLETE | Fieldline START | Fieldline COMPLETE | Stock / Fieldline |")
    print("| --- " * 6 + "|")
    for label, times in rows.items():
        cells = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in times)
        print(f"| {label} | {cells} | {sum(times[:2]) / sum(times[2:]):.2f} |")
    slowest = max(max(times[2:]) for times in rows.values())
    print(f"Slowest event: {slowest:.2f} s. Target: under {LIMIT:.0f} s.")
    return int(slowest >= LIMIT)


if __name__ == "__main__":
    sys.exit(main())
