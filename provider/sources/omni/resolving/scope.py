"""What names mean under a stack of layers: the shared model, then a workbook, a topic and a tile."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from ....model import Problem
from .. import problems
from ..definitions import FieldDef, Join, Layer, Names, Table, TopicDef, ViewDef, overlay

MAX_EXTENDS = 50
Extending = TypeVar("Extending", ViewDef, TopicDef)


class View(NamedTuple):
    """A view with all that it inherits. `family` is its own name, then those of the views that it extends."""

    name: str
    definition: ViewDef
    family: Names
    problems: tuple[Problem, ...] = ()

    @property
    def table(self) -> Table:
        return self.definition.table or Table()

    def field(self, name: str) -> tuple[str, FieldDef] | None:
        """The field that goes by this name, or used to."""
        fields = self.definition.fields
        if name not in fields:
            name = next((current for current, one in fields.items() if name in (one.aliases or ())), "")
        return (name, fields[name]) if name in fields and not fields[name].ignored else None


class Topic(NamedTuple):
    name: str
    definition: TopicDef
    family: Names
    problems: tuple[Problem, ...] = ()


class Scope:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = layers
        self._views: dict[str, View | None] = {}
        self._paths: dict[str, dict[str, Names | None]] = {}
        self._topics: dict[str, Topic | None] = {}

    def view(self, name: str, heirs: Names = ()) -> View | None:
        if name not in self._views:
            own = self._own_view(name)
            if own is None or own.ignored:
                return self._views.setdefault(name, None)
            self._views[name] = View(name, *_inherit("view", name, own, heirs, self.view, _overlay_view))
        return self._views[name]

    def topic(self, name: str, heirs: Names = ()) -> Topic | None:
        if name not in self._topics:
            own = None
            for layer in self.layers:
                own = _overlay_topic(own, layer.topics[name]) if name in layer.topics else own
            if own is None:
                return None
            self._topics[name] = Topic(name, *_inherit("topic", name, own, heirs, self.topic, _overlay_topic))
        return self._topics[name]

    def dbt_view(self, model: str) -> View | None:
        named = (name for name, view in self.layers[0].views.items() if view.dbt and view.dbt.name == model)
        return self.view(next(named, ""))

    @cached_property
    def joins(self) -> dict[tuple[str, str], Join]:
        return {(join.left, join.right): join for layer in self.layers for join in layer.joins}

    def paths(self, base: str) -> dict[str, Names | None]:
        """The shortest way to every view that can be joined to `base`. None where there are several."""
        if base not in self._paths:
            paths = self._paths[base] = {}
            reached: dict[str, Names | None] = {base: (base,)}
            while reached:
                paths |= reached
                frontier, reached = reached, {}
                for view, path in frontier.items():
                    for neighbour in self._neighbours.get(view, set()) - paths.keys():
                        reached[neighbour] = (*path, neighbour) if path and neighbour not in reached else None
        return self._paths[base]

    @cached_property
    def _neighbours(self) -> dict[str, set[str]]:
        """The views that can be joined to each."""
        neighbours = defaultdict(set)
        for join in self.joins.values():
            neighbours[join.left].add(join.right)
            if join.reversible:
                neighbours[join.right].add(join.left)
        return neighbours

    def _own_view(self, name: str) -> ViewDef | None:
        own = None
        for layer in self.layers:
            if name in layer.views:
                own = _overlay_view(own, layer.views[name])
        if not any(name in layer.views and (layer.views[name].table or Table()) != Table() for layer in self.layers):
            aliased = next((join.aliases[name] for join in self.joins.values() if name in join.aliases), None)
            if aliased:
                return overlay(ViewDef(extends=(aliased,)), own or ViewDef())
        return own


def _inherit(
    kind: str,
    name: str,
    own: Extending,
    heirs: Names,
    find: Callable[[str, Names], View | Topic | None],
    merge: Callable[[Extending | None, Extending], Extending],
) -> tuple[Extending, Names, tuple[Problem, ...]]:
    inherited: Extending | None = None
    family, found = [name], []
    for parent_name in own.extends or ():
        if parent_name in (name, *heirs):
            found.append(problems.circular(f"The {kind} {parent_name}"))
        elif len(heirs) >= MAX_EXTENDS:
            found.append(problems.too_deep(name, MAX_EXTENDS))
        elif (parent := find(parent_name, (name, *heirs))) and isinstance(parent.definition, type(own)):
            inherited = merge(inherited, replace(parent.definition, template=None))
            family += parent.family
            found += parent.problems
        else:
            found.append(problems.unknown(kind, parent_name))
    return merge(inherited, own), tuple(dict.fromkeys(family)), problems.distinct(found)


def _overlay_view(lower: ViewDef | None, upper: ViewDef) -> ViewDef:
    if lower is None or lower.table is None:
        return overlay(lower, upper)
    table = upper.table or Table()
    if table.sql is None and table.query is None:
        # A layer that only adds fields repeats the schema, and its file need not be named after the table.
        below = replace(lower.table, sql=None, query=None) if table.name else lower.table
        table = overlay(below, replace(table, stem=below.stem or table.stem))
    return replace(overlay(lower, upper), table=table)


def _overlay_topic(lower: TopicDef | None, upper: TopicDef) -> TopicDef:
    if lower is None:
        return upper
    views = lower.views | {name: _overlay_view(lower.views.get(name), view) for name, view in upper.views.items()}
    return replace(overlay(lower, upper), views=views, joins=(*(lower.joins or ()), *(upper.joins or ())))
