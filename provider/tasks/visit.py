"""Traces what a task runs in one warehouse: once to learn which tables to ask for, then with their columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ..model import Dataset, DatasetId, Problem
from ..project import Project
from ..sql.result import QueryTrace, Trace
from ..tracing import KnownSchemas, WarehouseTracer
from .deadline import Deadline, reason
from .schemas import Tables, at_script_start, recently_stored
from .sites import Site
from .snapshots import Reading
from .work import Sql

# Stands in where the server did not tell its default schema. Tables that are named with it are left out.
UNKNOWN_SCHEMA = "(unknown schema)"

T = TypeVar("T")


@dataclass
class Traced:
    tracer: WarehouseTracer
    script: Trace
    queries: list[QueryTrace]

    def ids(self, tables: set[str]) -> set[DatasetId]:
        return set(map(self.tracer.dataset_id, tables))


@dataclass
class Visit:
    """`before` is what the catalog said when the task started, and None if that is now."""

    project: Project
    site: Site
    sql: Sql
    before: Reading | None
    deadline: Deadline  # for the catalog and the store
    reading: Reading = field(default_factory=Reading)
    described: dict[DatasetId, Dataset] = field(default_factory=dict)  # as they are now, or were until dropped
    problems: list[Problem] = field(default_factory=list)
    unanswered: bool = False

    def trace(self, script: str, queries: Sequence[str] = ()) -> Traced:
        """The script, and then the result of each query."""
        self.reading.search_path = self._search_path()
        draft = self._trace(script, queries, {})
        schemas = self._schemas(draft)
        return self._trace(script, queries, schemas) if schemas else draft

    def _search_path(self) -> tuple[str, ...] | None:
        if self.before and self.before.search_path is not None:
            return self.before.search_path
        return self._ask("catalog", self.site.search_path)

    def _trace(self, script: str, queries: Sequence[str], schemas: Mapping[DatasetId, Dataset]) -> Traced:
        path = (UNKNOWN_SCHEMA,) if self.reading.search_path is None else self.reading.search_path
        warehouse = replace(self.site.warehouse, find_schema=lambda: next(iter(path), None))
        tracer = WarehouseTracer(warehouse, KnownSchemas(schemas.get))
        session = tracer.session()
        session.set_search_path(path)
        session.set_variables(self.sql.variables)
        return Traced(tracer, session.trace(script), list(map(session.trace_query, queries)))

    def _schemas(self, draft: Traced) -> dict[DatasetId, Dataset]:
        tables, read = draft.tracer.tables(), self.site.read
        own = {table for table in tables if read and table.namespace == self.site.warehouse.namespace}
        others = tables - own
        if read and own and not self.unanswered and (found := self._ask("catalog", lambda: read(own))) is not None:
            self.reading.asked, self.reading.found = own, list(found.values())
        stored = (self._ask("store", lambda: recently_stored(self.project, others)) if others else None) or {}
        now = self.reading.tables()
        before: Tables = now if self.before is None else self.before.tables()
        known, changes = at_script_start(before, now, draft.ids(draft.script.reshaped))
        self.problems += changes
        self.described = stored | known | {dataset.id: dataset for dataset in self.reading.found}
        return stored | known

    def _ask(self, what: str, question: Callable[[], T]) -> T | None:
        try:
            return self.deadline.run(question)
        except Exception as error:
            self.unanswered = True
            message = f"The {what} did not tell the tables of {self.site.warehouse.namespace}. {reason(error)}"
            fix = "What depends on them is left out. If it is slow, raise [openlineage] execution_timeout."
            self.problems.append(Problem("no_catalog", message, fix))
            return None
