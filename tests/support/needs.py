"""What a test needs from outside the repository. A lack skips the test, but fails it in CI."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def shared(relative):
    path = SHARED / relative
    if not path.exists():
        missing(f"../shared/{relative} is not there")
    return path
