"""One entry's lineage while it is being worked out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ....model import DatasetId, Derivation, Edge, EdgeKind, Field, Problem, stronger
from ..entries import Entry


class Input(NamedTuple):
    dataset: DatasetId
    field: str
    kind: EdgeKind = EdgeKind.IDENTITY


def through(inputs: Iterable[Input], kind: EdgeKind) -> set[Input]:
    """The same inputs, one step of this kind later."""
    if kind is EdgeKind.IDENTITY:
        return set(inputs)
    return {Input(dataset, name, stronger(earlier, kind)) for dataset, name, earlier in inputs}


@dataclass(slots=True)
class Draft:
    entry: Entry
    id: DatasetId
    fields: dict[str, Field] = field(default_factory=dict)
    inputs: set[DatasetId] = field(default_factory=set)
    edges: set[Edge] = field(default_factory=set)
    expressions: dict[str, str] = field(default_factory=dict)
    queries: dict[str, None] = field(default_factory=dict)
    problems: dict[Problem, None] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)

    def show(self, shown: Field, inputs: Iterable[Input], expression: str = "") -> None:
        self.fields.setdefault(shown.name, shown)
        for dataset, name, kind in inputs:
            self.edges.add(Edge(dataset, name, shown.name, kind))
        if expression:
            self.expressions[shown.name] = expression

    def decide_rows(self, inputs: Iterable[Input], kind: EdgeKind) -> None:
        self.edges.update(Edge(dataset, name, None, kind) for dataset, name, _ in inputs)

    def report(self, cause: str, message: str, fix: str) -> None:
        self.problems[self.entry.problem(cause, message, fix)] = None

    def derivation(self) -> Derivation:
        return Derivation(
            self.entry.origin,
            self.id,
            frozenset(self.inputs | {edge.source for edge in self.edges}),
            frozenset(self.edges),
            self.expressions,
            ";\n".join(self.queries),
            tuple(self.problems),
        )
