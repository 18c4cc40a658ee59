"""The lineage of one task's work."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..harvest import Found
from ..model import Dataset, DatasetId, DatasetKind, Derivation, Problem
from ..project import Project
from ..sql import redact
from .deadline import Deadline
from .loads import load_derivation, target_query
from .merging import merged
from .sites import find_site
from .snapshots import Reading, Snapshot
from .visit import UNKNOWN_SCHEMA, Traced, Visit
from .work import Load, Sql, Work


@dataclass
class Outcome:
    found: Found = field(default_factory=Found)  # what the store is to hold
    inputs: set[DatasetId] = field(default_factory=set)  # also those that feed no output
    outputs: set[DatasetId] = field(default_factory=set)  # also those that have no input
    dropped: set[DatasetId] = field(default_factory=set)
    described: dict[DatasetId, Dataset] = field(default_factory=dict)
    namespace: str = ""  # of the warehouse that it writes
    sql: str = ""  # redacted
    statements: int = 0
    partial: bool = False  # a catalog did not answer
    snapshot: Snapshot = field(default_factory=dict)

    def add(self, found: Found) -> None:
        self.found = merged([self.found, found])
        for derivation in found.derivations:
            self.inputs |= derivation.inputs
            self.outputs.add(derivation.output)


class TaskTracer:
    """`before` is the snapshot from the task's start, and None at the start itself."""

    def __init__(self, project: Project, origin: str, before: Snapshot | None, deadline: Deadline) -> None:
        self._project, self._origin, self._before, self._deadline = project, origin, before, deadline
        self._outcome = Outcome()

    def trace(self, work: Work) -> Outcome:
        if isinstance(work, Sql):
            self._visit("destination", work, work.script)
        else:
            self._load(work)
        return _without_unnamed(self._outcome)

    def _load(self, load: Load) -> None:
        source = load.source
        rows = self._visit("source", source, "", source.parts) if isinstance(source, Sql) else source
        target = self._visit("destination", load.destination, load.destination.script, [target_query(load)])
        derivation = load_derivation(load, rows, target, self._origin, self._outcome.sql)
        self._outcome.add(Found(derivations=[derivation]))

    def _visit(self, role: str, sql: Sql, script: str, queries: Iterable[str] = ()) -> Traced:
        outcome, site = self._outcome, find_site(self._project, sql)
        before = None if self._before is None else self._before.get(role, Reading())
        visit = Visit(self._project, site, sql, before, self._deadline.share(0.5 if role == "source" else 1))
        traced = visit.trace(script, list(queries))
        found = traced.tracer.derive(traced.script, self._origin)
        found.datasets = _definitions(traced, found, visit)
        found.problems += [
            replace(problem, where=self._origin) for problem in (*visit.problems, *_absent(traced, visit))
        ]
        outcome.add(found)
        outcome.inputs |= traced.ids(traced.script.inputs)
        outcome.outputs |= traced.ids({write.table for write in traced.script.writes})
        outcome.dropped |= traced.ids(traced.script.dropped)
        outcome.described |= visit.described | {dataset.id: dataset for dataset in found.datasets}
        outcome.namespace = site.warehouse.namespace
        outcome.sql = ";\n".join(filter(None, [outcome.sql, redact(sql.script, site.warehouse.dialect)]))
        outcome.statements += traced.script.statements + len(traced.queries)
        outcome.partial |= visit.unanswered
        outcome.snapshot[role] = visit.reading
        return traced


def _definitions(traced: Traced, found: Found, visit: Visit) -> list[Dataset]:
    """What the script made or altered, in the catalog's words where it has any. No fields means no one knows them."""
    written = traced.ids({write.table for write in traced.script.writes})
    altered = traced.ids(traced.script.reshaped - traced.script.dropped)
    now = visit.reading.tables()
    lasting = (table for table in sorted(altered) if table in written or visit.site.read is None or now.get(table))
    defined = {table: Dataset(table, DatasetKind.TABLE, inferred=True) for table in lasting}
    defined |= {dataset.id: dataset for dataset in found.datasets}
    return [
        replace(live, kind=dataset.kind, inferred=True) if (live := now.get(table)) else dataset
        for table, dataset in defined.items()
    ]


def _absent(traced: Traced, visit: Visit) -> list[Problem]:
    """SQL that ran cannot have read a table that does not exist, so its name may be wrong here."""
    if visit.before is None:
        return []
    unseen = traced.ids(traced.script.inputs - traced.script.reshaped) & visit.reading.asked - visit.described.keys()
    fix = "Write its full name, and check that the connection's user may read the catalog."
    return [Problem("unknown_table", f"The catalog does not list {table.name}.", fix) for table in sorted(unseen)]


def _without_unnamed(outcome: Outcome) -> Outcome:
    def named(table: DatasetId) -> bool:
        return UNKNOWN_SCHEMA not in table.name.lower()

    def narrowed(derivation: Derivation) -> Derivation:
        edges = frozenset(edge for edge in derivation.edges if named(edge.source))
        return replace(derivation, inputs=frozenset(filter(named, derivation.inputs)), edges=edges)

    if outcome.partial:
        found = outcome.found
        found.datasets = [dataset for dataset in found.datasets if named(dataset.id)]
        found.derivations = [narrowed(derivation) for derivation in found.derivations if named(derivation.output)]
        for tables in outcome.inputs, outcome.outputs, outcome.dropped:
            tables -= {table for table in tables if not named(table)}
    return outcome
