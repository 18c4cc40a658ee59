"""Finds the tables that BI tools read under a name that no other source knows, where the graph breaks in two."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from ..model import WAREHOUSE_KINDS, DatasetId
from ..project import Project
from ..sources.options import Stage
from ..store import graph
from .finding import Finding


def check_tables(project: Project) -> Iterator[Finding]:
    bi_sources = {name for name, options in project.config.sources.items() if options.stage is Stage.BI}
    known, of_bi, readers = set[DatasetId](), set[DatasetId](), defaultdict[DatasetId, set[str]](set)
    with project.store.reading() as connection:
        for dataset in graph.described_datasets(connection):
            (known if dataset.kind in WAREHOUSE_KINDS else of_bi).add(dataset.id)
        for source, derivation in graph.live_derivations(connection):
            if source in bi_sources or derivation.output in of_bi:
                of_bi.add(derivation.output)
                for table in derivation.inputs:
                    readers[table].add(source)
            else:
                known.add(derivation.output)
    bi_namespaces = {dataset.namespace for dataset in of_bi}
    tables = sorted(table for table in readers if table.namespace not in bi_namespaces)
    harvested = Harvested(known)
    for table in tables:
        if table not in known:
            cause, fix = harvested.explain(table)
            message = f"{table.name} at {table.namespace}, read by {', '.join(sorted(readers[table]))}: {cause}"
            yield Finding("tables", "warn", message, fix)
    if tables:
        matched = len(known.intersection(tables))
        message = f"{matched:,} of {len(tables):,} BI tables match a harvested table"
        yield Finding("tables", "ok" if matched == len(tables) else "warn", message)


class Harvested:
    def __init__(self, tables: Collection[DatasetId]) -> None:
        self._namespaces = {table.namespace for table in tables}
        self._by_last_part = defaultdict[str, list[DatasetId]](list)
        for table in sorted(tables):
            self._by_last_part[_parts(table)[-1]].append(table)

    def explain(self, table: DatasetId) -> tuple[str, str]:
        """The likely cause of a table's absence, and the fix. The nearest of its namesakes tells them."""
        parts = _parts(table)
        namesakes = self._by_last_part.get(parts[-1], [])
        here = [other for other in namesakes if other.namespace == table.namespace]
        elsewhere = [other for other in namesakes if other.namespace != table.namespace]
        if other := _first_ending(here, parts, whole=True):
            fix = "Check the warehouse's `dialect`, and the quotes around the name in the BI tool."
            return f"it differs only in letter case from {other.name}.", fix
        if other := _first_ending(elsewhere, parts, whole=True):
            return f"it was harvested under another host, {other.namespace}.", _alias_fix(table, other)
        if len(parts) > 1 and (other := _first_ending(here, parts[-2:])):
            fix = "Correct the `database` of the warehouse or of the BI connection, or harvest that database too."
            return f"it was harvested under another database, as {other.name}.", fix
        if table.namespace not in self._namespaces:
            if other := _first_ending(elsewhere, parts[-2:]):
                return f"host and database differ from {other.name} at {other.namespace}.", _alias_fix(table, other)
            fix = "Add a source for it, or map the BI connection to a warehouse under `connections`."
            return "nothing was harvested from that host.", fix
        if here:
            fix = "Correct the default schema of the BI connection, or harvest that schema too."
            return f"it was harvested only under another schema, as {here[0].name}.", fix
        return "no harvested table has that name.", "It may be dropped, or left out by a source's filters."


def _parts(table: DatasetId) -> list[str]:
    return table.name.lower().split(".")


def _first_ending(tables: list[DatasetId], ending: list[str], *, whole: bool = False) -> DatasetId | None:
    return next((table for table in tables if _parts(table)[0 if whole else -len(ending) :] == ending), None)


def _alias_fix(table: DatasetId, other: DatasetId) -> str:
    return f'Add `aliases: ["{table.namespace}"]` to the warehouse at {other.namespace}, and sync again.'
