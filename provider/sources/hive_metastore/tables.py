"""Reads one Thrift table, whether Hive, Spark or Trino wrote it."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any

from .spark import numbered, spark_columns, spark_partition_keys

Column = tuple[str, str, str]  # name, type, comment
_SPARK_PLACEHOLDER = [("col", "array<string>")]
_TRINO_PREFIXES = ("/* Presto View: ", "/* Presto Materialized View: ")


@dataclass(frozen=True, slots=True)
class View:
    dialect: str
    sql: str
    schema: str | None  # these two qualify its short names
    catalog: str | None = None
    selected: tuple[str, ...] = ()  # the names that Spark picks from the query's result


@dataclass(slots=True)
class Table:
    database: str
    name: str
    kind: str
    comment: str
    owner: str
    location: str
    format: str
    columns: list[Column]  # partition columns last
    partition_keys: list[str]
    view: View | None = None
    partitions: list[str] = field(default_factory=list)

    @property
    def origin(self) -> str:
        return f"{self.database}.{self.name}"


def read_table(raw: Any) -> Table:
    """Raises ValueError, KeyError or TypeError where what Spark or Trino stored is damaged."""
    parameters, storage = raw.parameters or {}, raw.sd
    serde = storage and storage.serdeInfo
    keys = listed(raw.partitionKeys)
    table = Table(
        raw.dbName,
        raw.tableName,
        raw.tableType or "",
        parameters.get("comment", ""),
        raw.owner or "",
        ((serde and serde.parameters) or {}).get("path") or (storage and storage.location) or "",
        (parameters.get("spark.sql.sources.provider") or parameters.get("table_type") or "").lower(),
        listed(storage and storage.cols),
        [name for name, _, _ in keys],
    )
    # Hive's fields come first where Hive can alter the table, which leaves Spark's copy behind.
    hidden = [column[:2] for column in table.columns] in ([], _SPARK_PLACEHOLDER)
    if hidden or parameters.get("spark.sql.sources.provider", "hive") != "hive":
        if columns := spark_columns(parameters):
            table.columns, keys = columns, []
            table.partition_keys = table.partition_keys or spark_partition_keys(parameters)
        elif hidden and table.format:
            table.columns = []
    table.columns += keys if table.columns else []

    if (raw.viewOriginalText or "").startswith(_TRINO_PREFIXES):
        _read_trino_view(table, raw.viewOriginalText)
    elif "VIEW" in table.kind:
        table.view = _view(raw, parameters)
    return table


def listed(fields: list[Any] | None) -> list[Column]:
    return [
        (each.name, each.type or "", "" if each.comment in (None, "from deserializer") else each.comment)
        for each in fields or ()
    ]


def _view(raw: Any, parameters: dict[str, str]) -> View:
    sql = raw.viewExpandedText or raw.viewOriginalText or ""
    if not any(key.startswith(("spark.sql.", "view.query.out.")) for key in parameters):
        return View("hive", sql, raw.dbName)
    catalog, *namespace = numbered(parameters, "view.catalogAndNamespace.part") or [""]
    schema = namespace[-1] if namespace else parameters.get("view.default.database", raw.dbName)
    return View("spark", sql, schema, catalog or None, tuple(numbered(parameters, "view.query.out.col")))


def _read_trino_view(table: Table, text: str) -> None:
    stored = json.loads(base64.b64decode(text.partition(": ")[2].removesuffix(" */")))
    table.columns = [(column["name"], column["type"], column.get("comment") or "") for column in stored["columns"]]
    table.comment = stored.get("comment") or ""  # the parameter only says "Presto View"
    table.view = View("trino", stored["originalSql"], stored.get("schema"), stored.get("catalog"))
