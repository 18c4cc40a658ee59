"""Fills an empty store from what `export` wrote. All of the file goes in, or none of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from ..errors import ConfigError
from ..harvest import Harvest
from ..model import Dataset, DatasetId, Derivation, Edge, EdgeKind, Problem
from . import migrations, runs
from .changes import apply
from .database import Store
from .export import all_tables
from .rows import insert
from .tables import origins

Record = dict[str, Any]


def import_lines(store: Store, lines: Iterable[str], place: str) -> None:
    position = 0

    def records() -> Iterator[Record]:
        nonlocal position
        for position, line in enumerate(lines, 1):  # noqa: B007 (read when a line turns out to be bad)
            if line.strip():
                yield msgspec.json.decode(line, type=Record)

    with store.writing() as connection:
        if connection.scalar(select(origins.c.id).limit(1)):
            raise ConfigError(f"The store at {store.place} is not empty. Import into a new one.")
        try:
            rest = records()
            if (first := next(rest, None)) is None:
                raise ConfigError(f"{place} is empty. Write it with `fieldline export`.")
            if first["type"] == "backup":
                _restore(connection, first["version"], rest, place)
            else:
                _load_graph(connection, chain([first], rest))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ConfigError(
                f"{place}, line {max(position, 1)}: this is not what `fieldline export` writes. Export it again."
            ) from None


def _restore(connection: Connection, version: str, records: Iterator[Record], place: str) -> None:
    if version != migrations.latest():
        raise ConfigError(f"{place} is a backup of store format {version}. Import it with the Fieldline that wrote it.")
    tables, rows = {table.name: table for table in all_tables()}, 0
    for table in tables.values():
        connection.execute(table.delete())
    for record in records:
        if record["type"] == "end" and record["rows"] == rows:
            return
        table = tables[record["table"]]
        insert(connection, table, [table.c[name].name for name in record["columns"]], map(tuple, record["rows"]))
        rows += len(record["rows"])
    raise ConfigError(f"{place} is cut short. Export it again.")


def _load_graph(connection: Connection, records: Iterator[Record]) -> None:
    harvests, on_task = defaultdict[str, Harvest](Harvest), set[str]()
    derived: list[tuple[Record, Derivation, set[Edge]]] = []
    for record in records:
        match record["type"]:
            case "dataset":
                dataset = msgspec.convert(record | {"id": _id(record)}, Dataset)
                for claim in record["claims"]:
                    harvests[claim["source"]].add(claim["origin"], dataset)
            case "derivation":
                ids = {"output": _id(record["output"]), "inputs": list(map(_id, record["inputs"]))}
                derived.append((record, msgspec.convert(record | ids, Derivation), set()))
            case "edge":
                source, target = record["source"], record["target"]
                derived[-1][2].add(Edge(_id(source), source["field"], target["field"], EdgeKind(record["kind"])))
            case "problem":
                harvests[record["source"]].add(record["origin"], msgspec.convert(record, Problem))
            case "warehouse":
                runs.record_warehouses(connection, {record["name"]: record["options"]})
            case "on_task":
                on_task.add(record["source"])
            case unknown:
                raise ValueError(unknown)
    for record, derivation, edges in derived:
        harvests[record["source"]].add(derivation.origin, msgspec.structs.replace(derivation, edges=frozenset(edges)))
    for source, harvest in harvests.items():
        apply(connection, source, harvest, as_jobs=source not in on_task)


def _id(named: Record) -> DatasetId:
    return DatasetId(named["namespace"], named["name"])
