"""Real dbt on DuckDB, from an environment of its own, with its telemetry off."""

import functools
import subprocess

from benchmarks.peers import ENVIRONMENT, peer_python

# One process for several commands, since most of dbt's time goes into its imports.
_DRIVER = """
import sys, duckdb
from dbt.cli.main import dbtRunner

script, *commands = sys.argv[1:]
with duckdb.connect("shop.duckdb") as connection:
    connection.execute(script)
for command in commands:
    assert dbtRunner().invoke([*command.split(), "--no-send-anonymous-usage-stats", "--no-version-check"]).success
"""


@functools.cache
def dbt_python():
    return peer_python("dbt", "dbt-core~=1.11.0", "dbt-duckdb")


def run_dbt(project, script, *commands):
    """Runs `script` in the project's `shop.duckdb`, then the commands."""
    done = subprocess.run(
        [dbt_python(), "-c", _DRIVER, script, *commands], cwd=project, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
