"""Query history in a file. Exports come in any order, so the events of a file are sorted before they are used."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import msgspec

from ....errors import ConfigError
from ....table_files import Row, column_name, read_rows
from ..events import Batch
from ..files import Bookmark, Passing
from ..fingerprints import Fingerprints
from ..options import Options
from .base import MAX_RECORD_BYTES, Format
from .rows import Rows, in_order

_decode = msgspec.json.Decoder().decode


class _Export(Format):
    def __init__(self, options: Options, fingerprints: Fingerprints) -> None:
        super().__init__(options, fingerprints)
        self.rows = Rows(options, fingerprints)


class CsvExport(_Export):
    def read(self, stream: IO[bytes], where: str, bookmark: Bookmark) -> Iterator[Batch]:
        batch, first_line = Batch(), bookmark.cursor.end.line
        has_grown = bookmark.is_inside_line and stream.read(1) not in b"\r\n"
        stream.seek(0)  # for the header
        text = io.TextIOWrapper(io.BufferedReader(Passing(stream, bookmark), 1 << 20), "utf-8-sig", newline="")
        last_read, is_inside_line = None, bookmark.is_inside_line
        for row in read_rows(text, where, self.rows.known_columns(), partial(self.rows.check_columns, where=where)):
            if row.line >= first_line + is_inside_line:
                self._add(batch, row, where)
            else:
                last_read = row
        if has_grown and last_read:  # a file need not end with a line break, so its last row looked whole
            self._add(again := Batch(taken_back=(where, last_read.line)), last_read, where)
            yield again
        batch.events, batch.cursor = in_order(batch.events), bookmark.entry(finished=True)
        yield batch

    def _add(self, batch: Batch, row: Row, where: str) -> None:
        if row.fault:
            batch.fault("The row cannot be read.", row.fault, where, row.line)
        else:
            self.rows.add(batch, row.cells, where, row.line)


class JsonExport(_Export):
    """An object on each line, or one array of them."""

    def read(self, stream: IO[bytes], where: str, bookmark: Bookmark) -> Iterator[Batch]:
        batch, self._keys = Batch(), set[str]()
        is_from_start = not bookmark.cursor.end.offset
        while written := stream.readline(MAX_RECORD_BYTES):
            line, text = bookmark.cursor.end.line, written.removeprefix(b"\xef\xbb\xbf").strip()
            if text in (b"[", b"[{", b"{") and not batch.events:  # one document over many lines
                written += stream.read(MAX_RECORD_BYTES - len(written))
                text = written.removeprefix(b"\xef\xbb\xbf")
            if len(written) >= MAX_RECORD_BYTES:
                raise ConfigError(
                    f"{where}, line {line}: a record is over {MAX_RECORD_BYTES:,} bytes. Export one object a line."
                )
            try:
                self._add(batch, _decode(text) if text else [], where, line)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                if not written.endswith(b"\n"):
                    batch.unfinished = True
                    break
                batch.fault("The line is not valid JSON.", "Write one JSON object a line, in UTF-8.", where, line)
            bookmark.passed(written)
        if is_from_start and self._keys:  # later lines may all leave an empty column out
            self.rows.check_columns({*map(column_name, self._keys)}, where)
        batch.events, batch.cursor = in_order(batch.events), bookmark.entry(finished=not batch.unfinished)
        yield batch

    def _add(self, batch: Batch, document: Any, where: str, line: int) -> None:
        for record in document if isinstance(document, list) else [document]:
            if isinstance(record, dict):
                self._keys.update(record, *(inner for inner in record.values() if isinstance(inner, dict)))
                self.rows.add(batch, record, where, line)
            else:
                batch.fault("The line is not a JSON object.", "Write one JSON object a line.", where, line)
