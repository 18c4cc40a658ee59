"""Has payloads checked by each catalog's own classes, which cannot share an environment with Airflow."""

import functools
import json
import subprocess
from pathlib import Path

from benchmarks.peers import ENVIRONMENT, peer_python

from ..needs import missing


@functools.cache
def _python(name, *installs):
    try:
        return [peer_python(name, *requirements) for requirements in installs][-1]
    except subprocess.CalledProcessError:
        missing(f"{name} cannot be installed")


def _checked(python, script, payloads):
    """The number of payloads that passed. `-P` keeps the stand-ins beside the script from shadowing the SDKs."""
    command = [python, "-P", Path(__file__).with_name(script)]
    done = subprocess.run(command, input=json.dumps(payloads), env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return int(done.stdout)


def checked_by_datahub(proposals):
    return _checked(_python("datahub-sdk", ("acryl-datahub==1.7.0.19",)), "datahub_oracle.py", proposals)


def checked_by_openmetadata(bodies):
    installs = ("--no-deps", "openmetadata-ingestion==2.0.7.0"), ("pydantic[email]",)  # its models need no more
    return _checked(_python("openmetadata", *installs), "openmetadata_oracle.py", bodies)
