"""The parts of dbt's `manifest.json` and `catalog.json` that matter here. The decoder skips the rest."""

import json
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from ...errors import ConfigError

T = TypeVar("T")


class DocumentedColumn(Struct):
    name: str
    description: str | None = None
    tags: list[str] | None = None


class Dependencies(Struct):
    nodes: list[str] = []


class Node(Struct):
    resource_type: str
    name: str
    unique_id: str
    original_file_path: str = ""
    database: str | None = None
    schema: str | None = None
    alias: str | None = None
    identifier: str | None = None  # a source's alias
    relation_name: str | None = None
    language: str = "sql"
    compiled_code: str | None = None
    compiled_sql: str | None = None  # before dbt 1.3
    description: str | None = None
    group: str | None = None
    tags: list[str] = []
    meta: dict[str, Any] | None = None
    source_meta: dict[str, Any] | None = None
    config: dict[str, Any] = {}
    columns: dict[str, DocumentedColumn] = {}
    depends_on: Dependencies = msgspec.field(default_factory=Dependencies)

    @property
    def table(self) -> str:
        return self.alias or self.identifier or self.name

    @property
    def sql(self) -> str | None:
        return self.compiled_code or self.compiled_sql

    @property
    def materialized(self) -> str:
        return str(self.config.get("materialized") or self.resource_type)


class Group(Struct):
    name: str
    owner: dict[str, Any] = {}


class Manifest(Struct):
    nodes: dict[str, Node]
    sources: dict[str, Node] = {}
    groups: dict[str, Group] = {}


class BuiltColumn(Struct):
    name: str
    index: int
    type: str = ""
    comment: str | None = None


class BuiltTable(Struct):
    metadata: dict[str, Any]
    columns: dict[str, BuiltColumn]


class Catalog(Struct):
    nodes: dict[str, BuiltTable]
    sources: dict[str, BuiltTable] = {}


def read_manifest(text: str, place: str) -> Manifest:
    return _decode(text, Manifest, f"{place} is not a dbt manifest", "dbt compile")


def read_catalog(text: str, place: str) -> Catalog:
    return _decode(text, Catalog, f"{place} is not a dbt catalog", "dbt docs generate")


def _decode(text: str, kind: type[T], complaint: str, command: str) -> T:
    try:
        try:
            return msgspec.json.decode(text, type=kind)
        except msgspec.DecodeError:  # dbt writes YAML's .inf and .nan as only Python's slower reader takes them
            return msgspec.convert(json.loads(text), kind)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise ConfigError(f"{complaint}: {error}. Give the whole file, as `{command}` writes it.") from None
