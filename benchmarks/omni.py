"""Edges, requests and CPU time for a generated Omni instance, beside DataHub's connector on the same stand-in.

uv run python -m benchmarks.omni [--only peer|limit|scale] [--large DASHBOARDS]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks.omni_instance import Edges, found_edges, generate
from benchmarks.peers import DATAHUB, ENVIRONMENT, peer_python
from fieldline.demo.loopback import serving

DASHBOARDS = 200
MAX_REQUESTS = {"cold": 260, "unchanged": 16, "1% changed": 20}
LIMIT = 120  # requests a minute: twice Omni's, so that the run waits out one window and not three
LEVELS = {"to_fields": "column -> field", "to_tiles": "field -> tile", "to_dashboards": "column -> dashboard"}
FIELD_URN = re.compile(r"urn:li:schemaField:\((?:urn:li:dataset:\(urn:li:dataPlatform:(\w+),(.+),PROD\)|.+),(.+)\)")


class Run(NamedTuple):
    requests: int
    cpu: float
    megabytes: float


class Bench:
    """Each tool runs as its users run it: a process of its own, with its start-up and its output included."""

    def __init__(self, omni, url, folder):
        self.omni, self.url, self.folder = omni, url, folder
        connection = json.dumps({"conn_type": "omni", "host": url, "password": omni.api_key})
        self.environment = {
            **{name: value for name, value in ENVIRONMENT.items() if not name.startswith(("AIRFLOW", "OPENLINEAGE"))},
            "AIRFLOW_CONN_OMNI": connection,
            "AIRFLOW_HOME": str(folder),
            "FIELDLINE_CONFIG": str(folder / "fieldline.yaml"),
            "NO_PROXY": "127.0.0.1",
        }

    def run(self, *command):
        self.omni.requests.clear()
        with (self.folder / "output").open("w") as output, (self.folder / "log").open("w") as log:
            process = subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=output, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed:\n{(self.folder / 'log').read_text()[-2000:]}")
        return Run(len(self.omni.requests), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def fieldline(self, *arguments, requests_per_minute=1_000_000):
        source = {"type": "omni", "connections": {"Production": "dwh"}, "requests_per_minute": requests_per_minute}
        warehouse = {"namespace": "snowflake://acme-prod", "dialect": "snowflake"}
        config = {"warehouses": {"dwh": warehouse}, "sources": {"omni": source}}
        (self.folder / "fieldline.yaml").write_text(yaml.safe_dump(config))
        return self.run(Path(sys.executable).with_name("fieldline"), *arguments)

    def fieldline_edges(self):
        self.fieldline("export")
        lines = map(json.loads, (self.folder / "output").read_text().splitlines())
        ends = [
            (line["source"], line["target"]) for line in lines if line["type"] == "edge" and line["target"]["field"]
        ]
        return found_edges([tuple((end["name"], end["field"]) for end in pair) for pair in ends])

    def datahub(self, python):
        config = {
            "base_url": f"{self.url}/api",
            "api_key": self.omni.api_key,
            "page_size": 100,
            "connection_to_platform": {self.omni.connections[0].id: "snowflake"},
            "stateful_ingestion": {
                "enabled": True,
                "state_provider": {"type": "file", "config": {"filename": "state.json"}},
            },
        }
        sink = {"type": "file", "config": {"filename": "datahub.json"}}
        recipe = {"pipeline_name": "omni", "source": {"type": "omni", "config": config}, "sink": sink}
        (self.folder / "recipe.yaml").write_text(yaml.safe_dump(recipe))
        return self.run(python, "-m", "datahub", "ingest", "-c", "recipe.yaml", "--no-default-report", "--no-spinner")

    def datahub_edges(self):
        """In its favour, letter case is ignored, and its copies of a view for each workbook count as one."""
        found, columns, shown = Edges(), defaultdict(set), []
        for record in json.loads((self.folder / "datahub.json").read_text()):
            aspect = record.get("aspect", {}).get("json", {})
            if record.get("aspectName") == "inputFields":
                found.to_tiles |= {(one["schemaFieldUrn"], record["entityUrn"]) for one in aspect["fields"]}
            for edge in aspect.get("fineGrainedLineages") or ():
                (platform, source, read), (_, target, own) = (
                    FIELD_URN.fullmatch(urn).groups() for urn in (edge["upstreams"][0], edge["downstreams"][0])
                )
                if platform == "omni":
                    shown.append((f"{source.partition('.')[2]}.{read}", target, own))
                else:
                    columns[f"{target.partition('.')[2]}.{own}"].add(f"{source}.{read}".lower())
        found.to_fields = {(column, own.partition("[")[0]) for own, some in columns.items() for column in some}
        found.to_dashboards = {(column, document, own) for field, document, own in shown for column in columns[field]}
        return found


@contextmanager
def bench(dashboards):
    omni, truth = generate(dashboards)
    with serving(omni.answer) as url, tempfile.TemporaryDirectory() as folder:
        yield Bench(omni, url, Path(folder)), truth


def beside_datahub():
    python = peer_python("datahub", DATAHUB)
    with bench(DASHBOARDS) as (site, truth):
        runs = {"cold": [site.fieldline("sync"), site.datahub(python)], "unchanged": [site.fieldline("sync")]}
        for document in site.omni.documents[-DASHBOARDS // 100 :]:
            document.updated_at = "2026-02-01T00:00:00.000Z"
        runs["1% changed"] = [site.fieldline("sync")]
        ours, theirs = site.fieldline_edges(), site.datahub_edges()
    print(f"{'':32}{'Fieldline':>28}{'DataHub':>28}")
    for level, label in LEVELS.items():
        true = getattr(truth, level)
        cells = [
            f"{len(one & true):,} ({len(one - true):,} false)" for one in (getattr(ours, level), getattr(theirs, level))
        ]
        print(f"{f'{label}, of {len(true):,}':32}{cells[0]:>28}{cells[1]:>28}")
    for name, pair in runs.items():
        cells = [f"{run.requests} requests, {run.cpu:.1f} s CPU" for run in pair]
        print(f"{name:32}" + "".join(f"{cell:>28}" for cell in cells))
    yield "every true edge and no false one", ours == truth
    for name, most in MAX_REQUESTS.items():
        yield f"at most {most} requests, {name}", runs[name][0].requests <= most
    yield "half of DataHub's CPU time", 2 * runs["cold"][0].cpu <= runs["cold"][1].cpu


def under_a_limit():
    with bench(DASHBOARDS) as (site, _):
        site.omni.limit = (LIMIT, 60)
        run = site.fieldline("sync", requests_per_minute=LIMIT)
    print(f"With {LIMIT} requests a minute enforced: {run.requests} requests, {site.omni.refused} refused")
    yield "no 429", site.omni.refused == 0


def at_scale(large):
    print("By number of dashboards:")
    runs = {}
    for dashboards in (large // 10, large):
        with bench(dashboards) as (site, _):
            runs[dashboards] = site.fieldline("sync"), site.fieldline("sync")
        for name, run in zip(("cold", "unchanged"), runs[dashboards], strict=True):
            print(f"{dashboards:,}, {name}: {run.requests:,} requests, {run.cpu:.1f} s CPU, {run.megabytes:.0f} MB")
    pairs = zip(*runs.values(), strict=True)
    yield (
        "time and memory in proportion",
        all(b.cpu <= 11 * a.cpu and b.megabytes <= 11 * a.megabytes for a, b in pairs),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peer", "limit", "scale"])
    parser.add_argument("--large", type=int, default=5000)
    arguments = parser.parse_args()
    parts = {"peer": beside_datahub(), "limit": under_a_limit(), "scale": at_scale(arguments.large)}
    missed = [
        target for name, part in parts.items() if arguments.only in (None, name) for target, met in part if not met
    ]
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
