"""The real operators of providers that are too heavy to install, with stand-ins for their drivers.

Each task is traced in a process apart, so that those providers and stand-ins stay out of the other tests.
"""

import importlib.abc
import importlib.machinery
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import MagicMock, patch

from benchmarks.peers import PEERS

VERSIONS = {
    "amazon": "9.39.0",
    "apache-hive": "9.7.1",
    "apache-spark": "6.3.4",
    "databricks": "7.23.0",
    "snowflake": "6.20.0",
}
DRIVERS = {"aiobotocore", "aiohttp", "boto3", "botocore", "databricks", "redshift_connector", "snowflake"}


def events_of(tasks):
    """For each `{operator, arguments, ran}`, its START and COMPLETE. `ran` is what `execute` would have left."""
    folder = PEERS / "providers"
    packages = [f"apache-airflow-providers-{name}=={version}" for name, version in VERSIONS.items()]
    uv = shutil.which("uv") or os.environ["UV"]
    subprocess.run([uv, "pip", "install", "-q", "--no-config", "--no-deps", "--target", folder, *packages], check=True)
    command = [sys.executable, "-m", __name__, folder, json.dumps(tasks)]
    output = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output.splitlines()[-1])


class Drivers(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Every connection is to a server whose schema is PUBLIC, and whose catalog is empty."""

    def find_spec(self, name, *_):
        if name.partition(".")[0] in DRIVERS:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        module = MagicMock(__path__=[], __spec__=spec, __version__="9.9.9")
        module.URL = lambda account, **_: f"snowflake://{account}/"
        cursor = module.connect().cursor()
        cursor.fetchone.return_value = ["PUBLIC"]
        cursor.fetchmany.return_value = cursor.fetchall.return_value = []
        return module

    def exec_module(self, module):
        pass


def trace(task):
    from fieldline.extractors import SqlExtractor
    from tests.support.extractors import as_event, instance

    operator = resolve_name(f"airflow.providers.{task['operator']}")(task_id="task", **task["arguments"])
    assert operator.task_type in SqlExtractor.get_operator_classnames()
    start = SqlExtractor(operator).extract()
    for path, value in task.get("ran", {}).items():
        holder, _, name = path.rpartition(".")
        setattr(getattr(operator, holder) if holder else operator, name, value)
    with patch("airflow.providers.openlineage.api.emit_query_lineage", autospec=True) as emit:
        end = as_event(SqlExtractor(operator).extract_on_complete(instance()))
    queries = [[call.kwargs["query_id"], call.kwargs.get("query_text")] for call in emit.call_args_list]
    return [as_event(start), end | {"queries": queries}]


if __name__ == "__main__":
    sys.meta_path.insert(0, Drivers())
    sys.path.append(sys.argv[1])
    import airflow

    airflow.__path__.append(f"{sys.argv[1]}/airflow")
    print(json.dumps({name: trace(task) for name, task in json.loads(sys.argv[2]).items()}))
