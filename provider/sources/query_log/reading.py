"""Reads all that is new in the log files, oldest file first."""

import codecs
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from ...errors import ConfigError
from ...model import Problem
from ..context import SourceContext
from .events import Batch
from .files import Cursor, Cursors, LogFile, list_files
from .fingerprints import Fingerprints
from .formats import hive, postgres
from .formats.base import Format
from .formats.exports import CsvExport, JsonExport
from .options import Options

HEAD_BYTES = 65_536
_FIRST_TIME = re.compile(rb"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))?").search
_DAMAGE = (OSError, EOFError, zlib.error)


def read_files(options: Options, context: SourceContext, fingerprints: Fingerprints) -> Iterator[Batch]:
    files, cursors = list_files(options, context), Cursors(context)
    if not files:
        message = f"No file matches {', '.join(options.path)}."
        fix = f"Check `path`, which starts at {context.folder}."
        if not cursors:  # a day without a log is no failure, but a path that has never had one is
            raise ConfigError(f"{message} {fix}")
        yield Batch(problems=[Problem("no_files", message, fix)])
    unread = sorted(cursors.unread(files, options.max_age_days * 86400), key=_first_time)
    driver_log = hive.DriverLog(options, fingerprints, context.cache.get(hive.CACHE_KEY, hive.OpenQueries))
    for file in context.progress(unread, "Reading logs", len(unread)):
        try:
            for batch in _read(file, cursors, driver_log):
                cursors.note({key: entry for key, entry in batch.cursor.items() if isinstance(entry, Cursor)})
                yield batch
        except EOFError:  # log rotation may be writing it right now
            message = "The compressed file ends early."
            yield Batch(problems=[Problem("unreadable_file", message, "It is read again next time.", file.name)])
        except (*_DAMAGE, ConfigError) as error:
            reason = getattr(error, "strerror", None) or "it is damaged"
            failure = f"Cannot read {file.name}: {reason}. Check the file and its permissions."
            failure = str(error) if isinstance(error, ConfigError) else failure
            problem = Problem("unreadable_file", failure, "The other files were read.", file.name)
            yield Batch(problems=[problem], failure=failure)


def _first_time(file: LogFile) -> tuple[bytes, ...]:
    """Names say little: after rotation, log.1 is newer than log.2."""
    with suppress(*_DAMAGE), file.open() as stream:
        if found := _FIRST_TIME(stream.read(HEAD_BYTES)):
            return found.groups(b"")
    return ()


def _read(file: LogFile, cursors: Cursors, driver_log: hive.DriverLog) -> Iterator[Batch]:
    with file.open() as stream:
        head = stream.read(HEAD_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
        if b"\0" in head[:100]:
            raise ConfigError(f"{file.name} is neither UTF-8 text nor gzip. Convert it, or leave it out of `path`.")
        if driver_log.options.format != "postgres" and postgres.is_server_log(head):
            raise ConfigError(
                f"{file.name} is PostgreSQL's own log. Set `format: postgres`, or leave it out of `path`."
            )
        stream.seek(0)
        bookmark = cursors.bookmark(file, stream)
        for batch in _format(head, driver_log).read(stream, file.name, bookmark):
            if batch.unfinished:
                message, fix = "The last record is not written to its end.", "It is read once it is."
                batch.problems.append(Problem("unfinished_record", message, fix, file.name, bookmark.cursor.end.line))
            yield batch


def _format(head: bytes, driver_log: hive.DriverLog) -> Format:
    options, fingerprints = driver_log.options, driver_log.fingerprints
    if options.format == "postgres":
        return postgres.layout_of(head)(options, fingerprints)
    if head.startswith((b"{", b"[")) or options.format == "jsonl":
        return JsonExport(options, fingerprints)
    return driver_log if options.format == "hive" else CsvExport(options, fingerprints)
