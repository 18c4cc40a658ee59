"""Builds one dataset and its derivation from the lineage of its fields and rows."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from ...model import ROW_KINDS, Dataset, DatasetId, DatasetKind, Derivation, Edge, EdgeKind, Field, Problem
from .resolving.lineage import Lineage


class Assembly:
    def __init__(self, dataset: DatasetId, origin: str, where: str, counts: Counter[str]) -> None:
        self.id = dataset
        self.fields: dict[str, Field] = {}
        self._origin, self._where, self._counts = origin, where, counts
        self._inputs: set[DatasetId] = set()
        self._edges: set[Edge] = set()
        self._expressions: dict[str, str] = {}
        self._problems: dict[Problem, None] = {}

    def add_field(self, field: Field, lineage: Lineage, expression: str = "") -> None:
        self.fields.setdefault(field.name, field)
        self._add(lineage, field.name)
        if expression:
            self._expressions[field.name] = expression
        self._counts[f"fields_{_resolution(lineage)}"] += 1

    def add_rows(self, lineage: Lineage) -> None:
        self._add(lineage, None)

    def finish(self, kind: DatasetKind, sql: str = "", **attributes: Any) -> tuple[Dataset, Derivation]:
        self._counts[f"{kind}s"] += 1
        attributes["properties"] = {name: value for name, value in attributes.get("properties", {}).items() if value}
        # The tracer's lines count in SQL that has been wrapped and rendered.
        problems = tuple(dict.fromkeys(replace(problem, where=self._where, line=None) for problem in self._problems))
        return (
            Dataset(self.id, kind, tuple(self.fields.values()), **attributes),
            Derivation(
                self._origin, self.id, frozenset(self._inputs), frozenset(self._edges), self._expressions, sql, problems
            ),
        )

    def _add(self, lineage: Lineage, target: str | None) -> None:
        self._inputs |= lineage.inputs
        self._edges.update(
            Edge(dataset, field, None if kind in ROW_KINDS else target, kind)
            for dataset, field, kind in lineage.sources
        )
        self._problems.update(dict.fromkeys(lineage.problems))


def _resolution(lineage: Lineage) -> str:
    if lineage.problems:
        return "unresolved"
    kinds = [source.kind for source in lineage.sources if source.kind not in ROW_KINDS]
    return "exact" if kinds == [EdgeKind.IDENTITY] else "derived"
