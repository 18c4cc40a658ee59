"""Impact queries against a bare recursive query, and the cost of search, the page and the command line.

uv run python -m benchmarks.impact [--edges N] [--store sqlite|postgres]
"""

import argparse
import gc
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
from fastapi.testclient import TestClient

from benchmarks.impact_graph import CALENDAR, fill
from fieldline.impact.walk import walk
from fieldline.model import DatasetKind
from fieldline.store import Store
from fieldline.store.driver import fetch
from fieldline.web.app import create_app
from tests.support.postgres import running_postgres

MAX_TIMES_BARE = 3
MAX_GROWTH = 2  # of the first screen, on a store that is 20 times as large
SEARCHES = ["id", "refund_amount", "mart_7 invoice", "no such thing"]
BARE_TABLE = [
    "CREATE TABLE bare AS SELECT source_node AS source, target_node AS target FROM fieldline_edges",
    "CREATE INDEX bare_downstream ON bare (source, target)",
    "CREATE INDEX bare_upstream ON bare (target, source)",
    "ANALYZE bare",
]
BARE_WALK = """
    WITH RECURSIVE reached (node) AS (
        SELECT id FROM fieldline_nodes WHERE id IN ({starts})
        UNION SELECT bare.{far} FROM reached JOIN bare ON bare.{near} = reached.node
    )
"""
AS_IDS = "SELECT node FROM reached"
AS_ROWS = """
    SELECT d.namespace, d.name, n.field FROM reached CROSS JOIN fieldline_nodes n CROSS JOIN fieldline_datasets d
    WHERE n.id = node AND d.id = n.dataset_id
"""


def fastest(*calls, rounds=7):
    """Milliseconds for each call. They take turns, so that a busy moment hits them alike."""
    times = [[] for _ in calls]
    for _ in range(rounds):
        for call, taken in zip(calls, times, strict=True):
            started = time.perf_counter()
            call()
            taken.append(1000 * (time.perf_counter() - started))
    return [min(taken) for taken in times]


def time_walk(connection, dataset, field, upstream):
    impact = walk(connection, dataset, field, upstream=upstream)
    starts = [start.node for start in impact.starts]
    near, far = ("target", "source") if upstream else ("source", "target")
    bare = BARE_WALK.format(near=near, far=far, starts=", ".join("?" * len(starts)))
    found = {(*step.asset.id, step.field) for step in impact.starts + impact.steps}
    assert found == set(fetch(connection, bare + AS_ROWS, starts))
    return len(impact.steps), *fastest(
        lambda: walk(connection, dataset, field, upstream=upstream),
        lambda: fetch(connection, bare + AS_ROWS, starts),
        lambda: fetch(connection, bare + AS_IDS, starts),
    )


def walks(name, store, datasets):
    rng = random.Random(2)
    with store.writing() as connection:
        for statement in BARE_TABLE:
            connection.exec_driver_sql(statement)
    raw = [dataset for dataset in datasets if ".raw_" in dataset.id.name]
    dashboards = [dataset for dataset in datasets if dataset.kind == DatasetKind.DASHBOARD]
    with store.reading() as connection:
        if not store.file:  # or the bare query may scan its table, and be an easy mark
            connection.exec_driver_sql("SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off")
        columns = [(dataset.id, rng.choice(dataset.fields).name) for dataset in rng.choices(raw, k=40)]
        cases = {
            "raw columns": [(*column, False) for column in columns if walk(connection, *column).steps],
            "whole raw tables": [(dataset.id, None, False) for dataset in rng.sample(raw, 5)],
            "dashboard fields, upstream": [(one.id, one.fields[0].name, True) for one in rng.choices(dashboards, k=30)],
            "a shared column": [(CALENDAR, "day", False)] * 3,
        }
        for case, queries in cases.items():
            timed = [time_walk(connection, *query) for query in queries]
            rows, ours, as_rows, as_ids = map(statistics.mean, zip(*timed, strict=True))
            print(
                f"| {name} | {case} | {rows:,.0f} | {ours:.2f} ms | {as_rows:.2f} ms | {ours / as_rows:.1f} "
                f"| {as_ids:.2f} ms | {ours / as_ids:.1f} |"
            )
            yield ours / as_rows <= MAX_TIMES_BARE


def requests(client, datasets):
    """By name: a call, and how many rounds to time."""

    def request(path, **query):
        return lambda: client.get(f"/api/{path}", params=query).raise_for_status()

    return {
        "first screen": (request("home"), 25),
        "first screen of a table": (request("impact", **datasets[0].id._asdict()), 25),
        "the shared column": (request("impact", **CALENDAR._asdict(), field="day"), 3),
        **{f"search `{text}`": (request("search", q=text), 3) for text in SEARCHES},
        "health: coverage": (request("health/coverage"), 1),
    }


def commands(store, datasets):
    def run(*arguments):
        return lambda: subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL), 3

    config = store.file.with_suffix(".yaml")
    config.write_text(f"store: {{path: {store.file.name}}}")
    command = (Path(sys.executable).with_name("fieldline"), "impact", "--config", config)
    return {
        "`fieldline impact`, a table": run(*command, datasets[0].id.name),
        "`fieldline impact`, the shared column": run(*command, "calendar.day"),
        "Python importing SQLAlchemy and pydantic": run("-c", "import sqlalchemy, pydantic.main"),
    }


def new_database(stack, name):
    if name == "sqlite":
        return f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/store.db"
    server = stack.enter_context(running_postgres())
    return server.url(server.create_database(), "postgresql+psycopg")


def filled_store(stack, name, edges):
    """The store, its datasets, and what users call on it."""
    url = new_database(stack, name)
    store = stack.enter_context(closing(Store(url)))
    datasets = fill(store, edges)
    if not store.file:  # as autovacuum would have done by the time anyone looks
        with psycopg.connect(url.replace("+psycopg", ""), autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")
    client = stack.enter_context(TestClient(create_app(lambda: store)))
    return store, datasets, requests(client, datasets) | (commands(store, datasets) if store.file else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=1_000_000)
    parser.add_argument("--store", choices=["sqlite", "postgres"])
    arguments = parser.parse_args()
    met, lines = [], []
    print("| Store | Query | Rows | Fieldline | Bare, same rows | Ratio | Bare, ids only | Ratio |")
    print("| --- " * 8 + "|")
    for name in [arguments.store] if arguments.store else ["sqlite", "postgres"]:
        with ExitStack() as stack:
            *_, on_small = filled_store(stack, name, arguments.edges // 20)
            store, datasets, on_large = filled_store(stack, name, arguments.edges)
            gc.freeze()  # or the collector's passes over the benchmark's own data are timed too
            met += walks(name, store, datasets)
            for label, (call, rounds) in on_large.items():
                small, large = fastest(on_small[label][0], call, rounds=rounds)
                lines.append(f"| {name} | {label} | {small:,.1f} ms | {large:,.1f} ms |")
                met.append(large <= MAX_GROWTH * small or not label.startswith("first screen"))
    print(f"\n| Store | Request | {arguments.edges // 20:,} edges | {arguments.edges:,} edges |")
    print("| --- " * 4 + "|", *lines, sep="\n")
    return 0 if all(met) else "A target was missed."


if __name__ == "__main__":
    sys.exit(main())
