"""One task publishes 5,000 derivations of 20 columns to a loopback server, beside Airflow's `emit_query_lineage`.

Both run as tasks of one DAG in real Airflow. The floor posts the same bytes over a bare keep-alive connection.
"""

import argparse
import http.client
import json
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from fieldline.demo.loopback import Reply, serving
from tests.support.graphs import copying, save, table

TARGET = 5
COLUMNS = [f"column_{number}" for number in range(20)]
PEER_CALLS = 300
DAG_FILE = """
import time
from pathlib import Path
from airflow.sdk import DAG, task
from fieldline.operators import PublishOperator

class Timed(PublishOperator):
    def execute(self, context):
        started = time.perf_counter()
        super().execute(context)
        Path(__file__).with_name("ours").write_text(str(time.perf_counter() - started))

with DAG("publish"):
    @task
    def peer():
        from airflow.providers.openlineage.api import emit_query_lineage
        from benchmarks.publish import PEER_CALLS, graph_items
        from fieldline.openlineage.facets import lineage_datasets

        items = graph_items(PEER_CALLS)
        tables = {item.id: item for item in items if hasattr(item, "id")}
        built = [lineage_datasets([item], tables) for item in items if not hasattr(item, "id")]
        started = time.perf_counter()
        for number, (inputs, outputs) in enumerate(built):
            emit_query_lineage(job_name=f"publish.peer.job{number}", inputs=inputs, outputs=outputs)
        Path(__file__).with_name("peer").write_text(str(time.perf_counter() - started))

    peer() >> Timed(task_id="ours")
"""


def graph_items(count):
    """A chain of tables, each copied from the one before."""
    tables = [table(f"shop.mart.t{number}", *COLUMNS) for number in range(count + 1)]
    return tables + [copying(f"job{n}.sql", f"shop.mart.t{n}", f"shop.mart.t{n + 1}", *COLUMNS) for n in range(count)]


def sink(pipe):
    """In a process of its own, so that it does not share the sender's interpreter."""
    bodies = []

    def answer(request):
        if b'"DERIVATION"' in request.body:
            bodies.append(request.body)
        return Reply(201)

    with serving(answer) as url:
        pipe.send(url)
        while pipe.recv():
            pipe.send((len({json.loads(body)["job"]["name"] for body in bodies}), bodies[-1]))


@contextmanager
def running_sink():
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=sink, args=[theirs])
    process.start()
    try:
        yield ours.recv(), lambda: ours.send(True) or ours.recv()
    finally:
        process.kill()


def floor(url, body, count=1000):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    started = time.perf_counter()
    for _ in range(count):
        connection.request("POST", "/api/v1/lineage", body)
        connection.getresponse().read()
    return (time.perf_counter() - started) / count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--derivations", type=int, default=5000)
    count = parser.parse_args().derivations
    with tempfile.TemporaryDirectory() as home, running_sink() as (url, received):
        folder = Path(home) / "dags"
        folder.mkdir()
        (folder / "publish_dag.py").write_text(DAG_FILE)
        os.environ |= {
            "AIRFLOW_HOME": home,
            "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
            "AIRFLOW__LOGGING__LOGGING_LEVEL": "ERROR",
            "AIRFLOW__OPENLINEAGE__TRANSPORT": json.dumps({"type": "http", "url": url}),
        }
        from airflow.models.dagbag import DagBag

        from fieldline.project import Project
        from tests.support.airflow import prepare_database

        with Project.load() as project:
            items, started = graph_items(count), time.perf_counter()
            save(project.store, "etl", *items)
            storing = time.perf_counter() - started
        prepare_database()
        DagBag().dags["publish"].test()
        ours, peer = float((folder / "ours").read_text()) / count, float((folder / "peer").read_text()) / PEER_CALLS
        jobs, body = received()
        bare = floor(url, body)

    print(f"{count:,} derivations of {len(COLUMNS)} columns: stored in {storing:.1f} s, {jobs:,} jobs received")
    print(f"Fieldline           {ours * 1000:6.2f} ms each")
    print(f"emit_query_lineage  {peer * 1000:6.2f} ms each ({peer / ours:.1f} times as long; target {TARGET})")
    print(f"floor               {bare * 1000:6.2f} ms each")
    print(f"peak memory         {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB, Airflow included")
    return jobs != count or peer / ours < TARGET


if __name__ == "__main__":
    sys.exit(main())
