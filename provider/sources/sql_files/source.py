"""Traces each file as one script, with the tables that the other files create."""

import glob
import os
from collections import defaultdict, deque
from fnmatch import fnmatch
from pathlib import Path

from ...errors import ConfigError
from ...harvest import Found, Harvest
from ...model import DatasetId, Problem
from ...tracing import WarehouseTracer
from ..context import SourceContext
from .options import Options

MAX_FILE_BYTES = 50_000_000
MAX_PASSES = 100  # over one file; only scripts that redefine each other's tables in a circle get there


def harvest(options: Options, context: SourceContext) -> Harvest:
    result = Harvest()
    scripts = {}
    for origin, path in _list_files(options, context).items():
        script = _read(origin, path)
        if isinstance(script, Problem):
            result.spare(origin, script)
        else:
            scripts[origin] = script
    if not scripts and not result.spared:
        result.problems.append(
            Problem("no_files", f"No file matches {', '.join(options.path)}.", f"Paths start at {context.folder}.")
        )
    result.found.update(_Tracing(scripts, options, context).run())
    result.counts["files"] = len(scripts)
    return result


def _list_files(options: Options, context: SourceContext) -> dict[str, Path]:
    """By path from the config's folder, which stays the same when a deployment moves."""
    files = {}
    for pattern in options.path:
        if "://" in pattern:
            raise ConfigError(f"The source {context.name!r} reads local files, but {pattern!r} is a URL. Give a path.")
        pattern = str(Path(context.bizdate.fill(pattern, context.day)).expanduser())
        if (context.folder / pattern).is_dir():
            pattern = f"{glob.escape(pattern)}/**/*.[sShH][qQ][lL]"
        for match in glob.iglob(pattern, root_dir=context.folder, recursive=True):  # noqa: PTH207 (may be absolute)
            path = Path(os.path.normpath(context.folder / match))
            origin = str(path.relative_to(context.folder) if path.is_relative_to(context.folder) else match)
            if not path.is_dir() and not any(fnmatch(origin, excluded) for excluded in options.exclude):
                files[origin] = path
    return dict(sorted(files.items()))


def _read(origin: str, path: Path) -> str | Problem:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            return Problem("too_large", f"The file is over {MAX_FILE_BYTES:,} bytes.", "Split or exclude it.", origin)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        return Problem("unreadable_file", "The file is not UTF-8 text.", "Save it as UTF-8.", origin)
    except OSError as error:
        return Problem("unreadable_file", f"Cannot read the file: {error.strerror}.", "Check its permissions.", origin)


class _Tracing:
    """Files come in no useful order, so one is traced again whenever another defines a table that it uses."""

    def __init__(self, scripts: dict[str, str], options: Options, context: SourceContext) -> None:
        self._scripts, self._options, self._context = scripts, options, context
        self._warehouse = context.warehouses.named(options.warehouse)
        self._users: defaultdict[DatasetId, set[str]] = defaultdict(set)
        self._definers: dict[DatasetId, str] = {}
        self._passes: defaultdict[str, int] = defaultdict(int)

    def run(self) -> dict[str, Found]:
        found, outdated = {}, deque[str]()
        for origin in self._context.progress(self._scripts, "Tracing files", len(self._scripts)):
            found[origin] = self._trace(origin, outdated)
        while outdated:
            origin = outdated.popleft()
            found[origin] = self._trace(origin, outdated)
        return found

    def _trace(self, origin: str, outdated: deque[str]) -> Found:
        schemas = self._context.schemas
        tracer = WarehouseTracer(self._warehouse, schemas)
        session = tracer.session(self._options.database, self._options.default_schema)
        found = tracer.derive(session.trace(self._scripts[origin]), origin)
        self._passes[origin] += 1
        for table in tracer.tables():
            self._users[table].add(origin)
        for dataset in found.datasets:
            # Where several files define one table, the first by name counts, as it does in the store.
            if dataset.fields and origin <= self._definers.setdefault(dataset.id, origin):
                self._definers[dataset.id] = origin
                before = schemas.get(dataset.id)
                schemas.add(dataset)
                if schemas.get(dataset.id) != before:
                    users = sorted(self._users[dataset.id].difference([origin], outdated))
                    outdated.extend(user for user in users if self._passes[user] < MAX_PASSES)
        return found
