"""Other tools run from environments of their own, with their telemetry off."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PEERS = Path(__file__).resolve().parents[1] / ".peers"
DATAHUB = "acryl-datahub[omni,sql-parser]==1.7.0.19"
ENVIRONMENT = {**os.environ, "DATAHUB_TELEMETRY_ENABLED": "false", "DO_NOT_TRACK": "1", "PYTHONDONTWRITEBYTECODE": ""}


def peer_python(name, *requirements):
    """The interpreter of the peer's environment, which is made on first use."""
    uv = shutil.which("uv") or os.environ["UV"]
    python = PEERS / name / "bin" / "python"
    if not python.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, PEERS / name], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--no-config", "--python", python, *requirements], check=True)
    return python
