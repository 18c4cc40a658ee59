"""What a field, a condition or a set of rows depends on, and how such dependencies combine."""

from collections.abc import Iterable
from typing import NamedTuple

from ....model import ROW_KINDS, DatasetId, EdgeKind, Problem, stronger


class Source(NamedTuple):
    dataset: DatasetId
    field: str
    kind: EdgeKind = EdgeKind.IDENTITY


class Lineage(NamedTuple):
    sources: frozenset[Source] = frozenset()  # of the value and of the rows, as their kinds tell
    inputs: frozenset[DatasetId] = frozenset()  # read, whether or not a source names them
    views: frozenset[str] = frozenset()  # that a query has to join for it
    problems: tuple[Problem, ...] = ()
    is_local: bool = False  # a topic, workbook or tile has a part in it, so no field of the shared model stands for it

    def through(self, kind: EdgeKind) -> "Lineage":
        """The same, one step of this kind later."""
        if kind is EdgeKind.IDENTITY:
            return self
        sources = frozenset([Source(dataset, field, stronger(own, kind)) for dataset, field, own in self.sources])
        return Lineage(sources, self.inputs, self.views, self.problems, self.is_local)

    def as_value(self) -> "Lineage":
        """What decides the rows of a subquery in one field is a condition of that field, not of its whole view."""
        rows = {source for source in self.sources if source.kind in ROW_KINDS}
        conditions = {source._replace(kind=EdgeKind.CONDITIONAL) for source in rows}
        return self._replace(sources=self.sources - rows | conditions) if rows else self


NOTHING = Lineage()


def reading(dataset: DatasetId, field: str) -> Lineage:
    return Lineage(frozenset([Source(dataset, field)]), frozenset([dataset]))


def failing(*problems: Problem) -> Lineage:
    return Lineage(problems=problems)


def combined(parts: Iterable[Lineage]) -> Lineage:
    listed = [part for part in parts if part is not NOTHING]
    if len(listed) < 2:
        return listed[0] if listed else NOTHING
    sources, inputs, views, problems, local = zip(*listed, strict=True)
    return Lineage(
        frozenset().union(*sources),
        frozenset().union(*inputs),
        frozenset().union(*views),
        tuple(dict.fromkeys(problem for some in problems for problem in some)),
        any(local),
    )
