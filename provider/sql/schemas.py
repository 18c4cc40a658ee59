"""Where the tracer learns a table's name and columns."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from .engines import Engine


class TableSchema(NamedTuple):
    name: str  # what results call the table
    columns: Mapping[str, str] | None  # column key to type, in order, partition columns last; None if unknown
    partition_keys: tuple[str, ...] = ()


class SchemaLookup(Protocol):
    def find(self, parts: tuple[str, ...], engine: Engine) -> TableSchema:
        """The table whose name has these keys, the session's defaults already filled in."""


class Schemas:
    """Tables and their columns, by dotted name. Build it once and reuse it."""

    def __init__(self, tables: Mapping[str, Mapping[str, str]] | None = None) -> None:
        self._tables = tables or {}

    def find(self, parts: tuple[str, ...], engine: Engine) -> TableSchema:
        name = ".".join(parts)
        return TableSchema(name, self._tables.get(name))
