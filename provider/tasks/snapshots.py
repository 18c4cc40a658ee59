"""What the catalog said when a task started. Airflow gives each event a process of its own, so it goes in a file."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ..model import Dataset, DatasetId
from ..project import airflow_home
from .spool import write_whole

ABANDONED_AFTER = 7 * 86_400  # seconds; a task that is killed or deferred never collects its file


class Reading(Struct):
    """One warehouse's answers at one moment."""

    search_path: tuple[str, ...] | None = None
    asked: set[DatasetId] = set()
    found: list[Dataset] = []

    def tables(self) -> dict[DatasetId, Dataset | None]:
        """None for a table that did not exist."""
        return dict.fromkeys(self.asked) | {dataset.id: dataset for dataset in self.found}


Snapshot = dict[str, Reading]  # by the warehouse's role in the task


def keep_snapshot(key: str, snapshot: Snapshot) -> None:
    with suppress(OSError):  # without it, the tables that the task alters are reported as unknown
        write_whole(_file(key), msgspec.json.encode(snapshot))
        for other in _file(key).parent.iterdir():
            if other.stat().st_mtime < time.time() - ABANDONED_AFTER:
                other.unlink()


def take_snapshot(key: str) -> Snapshot:
    try:
        content = _file(key).read_bytes()
        _file(key).unlink()
        return msgspec.json.decode(content, type=Snapshot)
    except (OSError, msgspec.DecodeError):
        return {}


def _file(key: str) -> Path:
    return airflow_home() / "fieldline-spool" / "started" / f"{key}.json"
