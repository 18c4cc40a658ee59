"""Reads CSV files as people, spreadsheets and database consoles save them."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from .errors import ConfigError

MAX_CELL_CHARACTERS = 64_000_000
MAX_TITLE_LINES = 50
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # in a file of one column, commas need no quotes

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


class Row(NamedTuple):
    line: int  # where the row starts
    cells: dict[str, str]  # by `column_name`, stripped; empty cells are left out
    fault: str = ""  # why the cells cannot be trusted, and what to do


def column_name(heading: str) -> str:
    """`Query Text`, `QUERY-TEXT` and `query_text` are one name."""
    return re.sub(r"[\s_-]+", "_", heading.strip().lower())


def read_rows(
    text: Iterable[str], place: str, known: Collection[str], check_header: Callable[[list[str]], None] = lambda _: None
) -> Iterator[Row]:
    """The rows under the header, which is the early line that holds most of the `known` column names.

    Open `text` with `encoding="utf-8-sig", newline=""`. A file that cannot be read on raises a `ConfigError`.
    """
    lines = iter(text)
    try:
        top = list(islice(lines, MAX_TITLE_LINES + 1))
        if "".join(top).strip():
            titles, separator, names = _find_header(top, place, known)
            check_header(names)
            yield from _rows(chain(top[titles + 1 :], lines), place, titles + 1, separator, names)
    except UnicodeDecodeError:
        raise ConfigError(f"{place} is not UTF-8 text. Save it as CSV UTF-8.") from None


def _find_header(top: list[str], place: str, known: Collection[str]) -> tuple[int, str, list[str]]:
    readings = [
        (index, separator, [column_name(cell) for cell in _split(line, separator)])
        for index, line in enumerate(top)
        for separator in _SEPARATORS
    ]
    index, separator, names = max(readings, key=lambda reading: len(set(reading[2]).intersection(known)))
    if set(names).isdisjoint(known):
        raise ConfigError(
            f"{place} has no header with a known column in its first {MAX_TITLE_LINES} lines. "
            f"Add one, or rename its columns, with names such as: {', '.join(islice(known, 8))}."
        )
    if twice := sorted({name for name in names if name in known and names.count(name) > 1}):
        raise ConfigError(f"{place}, line {index + 1}: the column {twice[0]!r} is there twice. Keep one.")
    return index, separator if len(names) > 1 else _NO_SEPARATOR, names


def _split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _rows(lines: Iterator[str], place: str, above: int, separator: str, names: list[str]) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for row in reader:
            cells = {name: value for name, cell in zip(names, row, strict=False) if (value := cell.strip())}
            if "".join(row[len(names) :]).strip():
                fault = f"The row has more cells than the header. Put quotes around cells that hold {separator!r}."
                yield Row(line, cells, fault)
            elif cells and not all(name == column_name(value[:100]) for name, value in cells.items()):
                yield Row(line, cells)  # the other case is the header again, where exports were joined
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise ConfigError(
            f"{place}, line {line}: not valid CSV ({error}). Close each quote, double the quotes inside a cell, "
            f"and keep cells under {MAX_CELL_CHARACTERS:,} characters."
        ) from None
