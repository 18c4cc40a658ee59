"""`fieldline demo`: the shipped DAGs on a sample company, through real Airflow."""

import os
import threading
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

import httpx

from ..demo import dashboards, datalens_standin
from ..demo.airflow_process import run_dags
from ..demo.folder import lay_out, run_nightly_etl
from ..demo.loopback import Reply, Request, serving
from ..errors import ConfigError, FieldlineError
from ..impact.resolve import resolve
from ..impact.tree import printable, tree
from ..impact.walk import walk
from ..project import Project
from ..web import server
from .terminal import console

RAW_COLUMN = "raw.orders.amount_cents"
DAGS = {
    "customer_value": "a stock SQL task, whose lineage comes from the extractor",
    "fieldline_metadata": "the warehouse's schemas, then Omni and DataLens",
    "fieldline_lineage": "the ETL's SQL files, once its marker is there",
    "fieldline_quality": "the quality rules, which find a planted fault",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dir", type=Path, default=Path("fieldline-demo"), help="default: ./fieldline-demo")
    parser.add_argument("--marquez", metavar="URL", help="send the same events to this Marquez too")
    parser.add_argument("--no-serve", action="store_true", help="do not stay to serve the impact page")


def run(arguments: Namespace) -> int:
    folder, out = arguments.dir.absolute(), console()
    if arguments.marquez:
        _check_marquez(arguments.marquez)
    lay_out(folder)
    out.print(f"A bicycle shop, with a DuckDB warehouse and stand-ins for Omni and DataLens, in {folder}\n")
    for alert in _run_company(folder, arguments.marquez):
        out.print("\nThe alert that reached the data team:\n", style="bold")
        out.print("\n".join(f"  {printable(line)}" for line in alert.splitlines()))

    config = folder / "fieldline.yaml"
    with Project.load(config) as project:
        with project.store.reading() as connection:
            asset, field = resolve(connection, RAW_COLUMN)
            impact = walk(connection, asset.id, field)
        out.print(f"\n$ fieldline impact {RAW_COLUMN} --config {os.path.relpath(config)}\n", style="bold")
        print(tree(impact, colour=bool(out.color_system) and not out.no_color))
        out.print(f"\nIt reaches these dashboards: {', '.join(sorted(asset.label for asset in impact.dashboards))}.")
        out.print(f"The OpenLineage events are in {os.path.relpath(folder / 'events.jsonl')}.")
        if arguments.no_serve:
            page = f"http://127.0.0.1:{server.DEFAULT_PORT}/#name={RAW_COLUMN}"
            out.print(f"Run `fieldline serve --config {os.path.relpath(config)}` for the impact page: {page}")
        else:
            _serve(project)
    return 0


def _check_marquez(url: str) -> None:
    """Airflow would spend 9 s on each event before the demo could tell that nothing is there."""
    try:
        httpx.head(url, timeout=5)
    except (httpx.RequestError, httpx.InvalidURL):
        raise ConfigError(f"Nothing answers at {url}. Give Marquez's API, such as http://localhost:5000.") from None


def _run_company(folder: Path, marquez: str | None) -> list[str]:
    """Runs one night's work, and returns the alerts that it raised."""
    alerts: list[str] = []

    def chat(request: Request) -> Reply:
        alerts.append(request.json()["text"])
        return Reply()

    moment, omni, out = run_nightly_etl(folder), dashboards.omni(), console()
    with (
        serving(omni.answer) as omni_url,
        serving(dashboards.datalens().answer) as datalens_url,
        serving(chat) as chat_url,
        console(stderr=True).status("Airflow is running"),
    ):
        login = {"login": datalens_standin.ORGANISATION, "password": datalens_standin.TOKEN}
        connections = {
            "dwh": {"conn_type": "duckdb", "host": str(folder / "shop.duckdb")},
            "omni": {"conn_type": "omni", "host": omni_url, "password": omni.api_key},
            "datalens": {"conn_type": "datalens", "host": datalens_url, **login, "extra": {"ui_url": datalens_url}},
            "chat": {"conn_type": "http", "host": chat_url},
        }
        started = time.monotonic()
        for dag_id, states in run_dags(folder, list(DAGS), moment, connections, marquez):
            failed = sorted({task.split()[0] for task, state in states.items() if state == "failed"})
            if failed and not (failed == ["check"] and alerts):
                raise FieldlineError(f"In {dag_id}, {', '.join(failed)} failed. See {folder / 'airflow.log'}.")
            out.print(f"  ✓ {dag_id:<19} {DAGS[dag_id]} ({time.monotonic() - started:.0f} s)")
            started = time.monotonic()
    return alerts


def _serve(project: Project) -> None:
    with server.serving(project) as address, suppress(KeyboardInterrupt):
        console().print(f"\nThe impact page, until Ctrl-C: {address}#name={RAW_COLUMN}", style="bold")
        threading.Event().wait()
