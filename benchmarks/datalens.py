"""Requests and CPU time for a generated DataLens installation: `python -m benchmarks.datalens [ENTRIES]`."""

import json
import logging
import os
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import httpx

from fieldline.demo.datalens_standin import ORGANISATION, TOKEN
from tests.support.datalens import connected, reconfigured
from tests.support.datalens_generator import generated
from tests.support.workspace import Workspace

USUAL_SIZE = 10_000
MAX_REQUESTS = {"first run": 110, "nothing changed": 60}  # at the usual size


def measured(site):
    """The stand-in runs on other threads, so this thread's CPU time is Fieldline's alone."""
    site.service.methods()
    started = time.thread_time()
    report = site.sync()
    assert not report.failure, report.failure
    return len(site.service.methods()), time.thread_time() - started


def only_downloading(site):
    """The floor: every page with its data, parsed by the standard library and thrown away."""
    headers = {"Authorization": f"Bearer {TOKEN}", "x-dl-org-id": ORGANISATION, "x-dl-api-version": "3"}
    body = {"scopes": ["connection", "dataset", "widget", "dash"], "pageSize": 200, "includeData": True}
    started, token = time.thread_time(), ""
    with httpx.Client(base_url=site.url, headers=headers, timeout=60) as client:
        while token is not None:
            page = client.post("/rpc/getEntries", json=body | {"pageToken": token}).json()
            for entry in page["entries"]:
                json.loads(entry["data"].get("shared", "0"))
            token = page.get("nextPageToken")
    return len(site.service.methods()), time.thread_time() - started


def graph(workspace):
    return workspace.datasets(), {derivation.origin: derivation for derivation in workspace.derivations()}


def run(size, folder):
    workspace = Workspace(folder, SimpleNamespace(setenv=os.environ.__setitem__))
    with connected(workspace, generated(size)) as site:
        from fieldline.hooks.datalens import DataLensHook  # Airflow reads its home on import

        assert DataLensHook().test_connection()[0]
        site.service.methods()
        rows = {"only downloading": only_downloading(site), "first run": measured(site)}
        rows["nothing changed"] = measured(site)
        charts = [entry for entry in site.service.entries.values() if "wizard" in entry["type"]]
        site.service.put(*(reconfigured(chart, filters=[]) for chart in charts[: size // 100]))
        rows["1% changed"] = measured(site)
        from_listings = graph(workspace)
        (folder / "store.db").unlink()
        site.service.withholds_data = True
        rows["first run, bulk data withheld"] = measured(site)
        return rows, from_listings, graph(workspace)


def main(size=USUAL_SIZE):
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"AIRFLOW_HOME": folder, "NO_PROXY": "127.0.0.1"}
        rows, from_listings, from_getters = run(size, Path(folder))
    edges = sum(len(derivation.edges) for derivation in from_listings[1].values())
    print(f"{size:,} entries, {edges:,} edges\n\n| Run | Requests | CPU seconds |\n| --- | ---: | ---: |")
    for name, (requests, seconds) in rows.items():
        print(f"| {name} | {requests:,} | {seconds:.1f} |")
    missed = [name for name, most in MAX_REQUESTS.items() if rows[name][0] > most * max(1, size / USUAL_SIZE)]
    missed += ["the same graph from the getters"] * (from_listings != from_getters)
    print(
        f"\nMissed: {', '.join(missed)}." if missed else "\nAll targets are met, and the getters give the same graph."
    )
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
