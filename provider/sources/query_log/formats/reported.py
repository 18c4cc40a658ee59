"""The column lineage that Hive's LineageLogger and Trino's events carry beside the SQL."""

from typing import Any

from ..events import Reported


def of_hive(record: dict[str, Any]) -> Reported | None:
    names = {vertex["id"]: vertex["vertexId"] for vertex in record["vertices"] if vertex["vertexType"] == "COLUMN"}
    edges = frozenset(
        (names[source], names[target])
        for edge in record["edges"]
        if edge["edgeType"] == "PROJECTION"
        for source in edge["sources"]
        for target in edge["targets"]
        if source in names and target in names
    )
    return Reported(tuple(names[number] for number in sorted(names)), edges) if edges else None


def of_trino(metadata: dict[str, Any]) -> Reported | None:
    output = metadata.get("output") or {}
    written = {_name(output, column["columnName"]): column["sourceColumns"] for column in output.get("columns") or ()}
    edges = [(_name(source, source["columnName"]), target) for target, sources in written.items() for source in sources]
    read = [
        _name(table, column if isinstance(column, str) else column["name"])
        for table in metadata.get("inputs") or ()
        for column in table["columns"]
    ]
    columns = tuple(dict.fromkeys([*written, *(source for source, _ in edges), *read]))
    return Reported(columns, frozenset(edges)) if edges else None


def _name(table: dict[str, Any], column: str) -> str:
    return ".".join([table.get("catalogName") or table["catalog"], table["schema"], table["table"], column])
