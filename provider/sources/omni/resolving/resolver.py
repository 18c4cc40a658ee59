"""Follows a field to what it reads."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ....model import EdgeKind, Problem
from .. import problems
from ..definitions import IN_QUERY, PARAMETER, FieldDef, Layer, Names, Table, overlay
from ..omni_sql import DBT_MODEL, with_constants
from . import queries, sql
from .lineage import NOTHING, Lineage, combined, failing, reading
from .relations import Relation, broken, of_table
from .scope import Scope, Topic, View
from .shared_model import SharedModel

MAX_DEPTH = 40  # each level takes some 20 of Python's 1,000 frames
T = TypeVar("T")


class FoundField(NamedTuple):
    view: View
    name: str
    definition: FieldDef


class Resolver:
    """Goes all the way to columns, or with `to_views` stops at each field that a view's dataset stands for."""

    def __init__(self, model: SharedModel, *layers: Layer, to_views: bool = False) -> None:
        self.model, self.to_views = model, to_views
        self.scope = Scope([model.layer, *layers]) if layers else model.scope
        self.topic: Topic | None = None
        self._root = self
        self._in_topics: dict[str, Resolver] = {}
        self._fields: dict[Hashable, Lineage] = {}
        self._relations: dict[Hashable, Relation] = {}
        self._open: set[Hashable] = set()

    def in_topic(self, topic: Topic) -> "Resolver":
        """A topic can have views, fields and joins of its own."""
        root, own = self._root, topic.definition
        if not (own.views or own.joins or own.members):
            return root
        if topic.name not in root._in_topics:
            layers = [*root.scope.layers[1:], Layer(own.views, joins=own.joins or ())]
            scoped = root._in_topics[topic.name] = Resolver(self.model, *layers, to_views=self.to_views)
            scoped.topic, scoped._root = topic, root
        return root._in_topics[topic.name]

    def find(self, reference: str, within: View | None = None) -> FoundField | None:
        view_name, _, name = reference.partition("[")[0].rpartition(".")
        # What a view inherits refers to that view, though it names the one that it extends.
        is_own = within and (not view_name or (view_name in within.family and within.field(name)))
        view = within if is_own else self.scope.view(view_name)
        field = view and view.field(name)
        return FoundField(view, *field) if view and field else None

    def field(self, reference: str, within: View | None = None) -> Lineage:
        if reference.startswith(IN_QUERY):
            other = self.field(reference.removeprefix(IN_QUERY), within)
            return combined([other._replace(views=frozenset()), *map(self.rows, sorted(other.views))])
        plain, _, parameter = reference.partition("[")
        if plain.startswith("@"):
            lineage = self._once(self._fields, plain, plain, lambda: self._composite(plain), failing)
        elif found := self.find(plain, within):
            name = f"{found.view.name}.{found.name}"
            lineage = self._once(self._fields, name, name, lambda: self._field(found), failing)
        else:
            return failing(
                self.model.unknown("field", plain if "." in plain or not within else f"{within.name}.{plain}")
            )
        return lineage if parameter in ("", "raw]") else lineage.through(EdgeKind.TRANSFORMATION)

    def used(self, reference: str, within: View | None, user: str) -> Lineage:
        """A field that `user` refers to. If there is none, the problem says who asked for it."""
        lineage = self.field(reference, within)
        if reference.startswith(("@", IN_QUERY)) or self.model.is_missing or self.find(reference, within):
            return lineage
        return failing(*(problems.within(user, problem) for problem in lineage.problems))

    def choices(self, parameter: str, within: View | None) -> Names:
        found = self.find(parameter, within)
        return (found and found.definition.choices) or ()

    def column(self, view: View, name: str) -> Lineage:
        return self.relation(view).column(name, f"the view {view.name}")._replace(views=frozenset([view.name]))

    def relation(self, view: View) -> Relation:
        name = f"The view {view.name}"
        return self._once(
            self._relations, view.name, name, lambda: self._relation(view), lambda why: broken(failing(why))
        )

    def rows(self, name: str) -> Lineage:
        """What decides the rows of a view."""
        view = self.scope.view(name)
        if view is None:
            return failing(self.model.unknown("view", name))
        if listed := next(iter(self._listed(view)), None):
            return Lineage(inputs=frozenset([self.model.view_id(listed.name)]))
        return self.relation(view).rows._replace(views=frozenset())

    def named_relation(self, reference: str) -> Relation:
        """What SQL means by `${name}` after FROM: a view, or a topic's base view."""
        name = reference.removeprefix(DBT_MODEL)
        topic = self.scope.topic(name) if name == reference else None
        view = self.scope.view(name) if name == reference else self.scope.dbt_view(name)
        base = view or (topic and self.scope.view(topic.definition.base_view or ""))
        if not base:
            return broken(failing(self.model.unknown("view" if name == reference else "dbt model", name)))
        rows = [self.rows(base.name), queries.topic_rows(self, topic) if topic and not view else NOTHING]
        return replace(self.relation(base), rows=combined(rows))

    def _once(
        self, known: dict[Hashable, T], key: str, name: str, work: Callable[[], T], fail: Callable[[Problem], T]
    ) -> T:
        if key not in known:
            entry, entered = (id(known), key), self._root._open
            if entry in entered:
                return fail(problems.circular(name))
            if len(entered) >= MAX_DEPTH:
                return fail(problems.too_deep(name, MAX_DEPTH))
            entered.add(entry)
            try:
                known[key] = work()
            finally:
                entered.remove(entry)
        return known[key]

    def _listed(self, view: View) -> list[View]:
        """The views with datasets that have this one's rows: itself, or those that it is an alias of."""
        listed = map(self.model.listed_view, view.family if self.to_views else ())
        return [one for one in listed if one and one.table == view.table]

    def _field(self, found: FoundField) -> Lineage:
        view, name, definition = found
        lineage = combined([Lineage(views=frozenset([view.name])), *self._parts(found)])
        if any(problem.cause == problems.CIRCULAR for problem in lineage.problems):
            lineage = lineage._replace(sources=frozenset())  # Omni cannot run it, so it reads nothing
        if not self.to_views or definition.role == PARAMETER:
            return lineage
        for listed in [] if lineage.is_local else self._listed(view):
            if (shared := listed.field(name)) and shared[1].logic() == definition.logic():
                return reading(self.model.view_id(listed.name), name)._replace(views=lineage.views)
        return lineage._replace(is_local=True)

    def _parts(self, found: FoundField) -> list[Lineage]:
        view, label = found.view, f"{found.view.name}.{found.name}"
        extended = self._extended(found, ())
        if isinstance(extended, Problem):
            return [failing(extended)]
        home, column, field = extended
        if field.role == PARAMETER:
            return [self.used(bound, view, label) for bound in field.binds or ()]
        if field.duration:
            ends = combined(sql.expression(self, end, home, label) for end in field.duration)
            value = ends.through(EdgeKind.TRANSFORMATION)
        elif field.sql is not None:
            value = sql.expression(self, field.sql, home, label)
        elif field.aggregate == "count":
            value = NOTHING
        else:
            database = self.model.database
            value = self.column(home, database.engine.unquoted(column) if database else column)
        if field.aggregate or field.bucketed:
            value = value.through(EdgeKind.AGGREGATION if field.aggregate else EdgeKind.TRANSFORMATION)
        conditions = [self.used(name, view, label) for name in field.filters or ()]
        conditions += [sql.expression(self, field.distinct_on, home, label)] if field.distinct_on else []
        levels = (name for name in field.partitions or () if not self._is(name, found))
        partitions = combined(self.used(name, view, label) for name in levels)
        condition = combined(conditions).as_value().through(EdgeKind.CONDITIONAL)
        return [value, condition, partitions.through(EdgeKind.WINDOW)]

    def _is(self, reference: str, found: FoundField) -> bool:
        return self.find(reference, found.view) == found

    def _extended(self, found: FoundField, heirs: Names) -> FoundField | Problem:
        """The definition with what it inherits, and the field whose SQL or column it reads."""
        label, inherited = f"{found.view.name}.{found.name}", None
        if label in heirs or len(heirs) >= MAX_DEPTH:
            return problems.circular(label)
        for reference in found.definition.extends or ():
            view_name, _, name = reference.rpartition(".")
            view = self.scope.view(view_name) if view_name else found.view
            if not view or not (field := view.field(name)):
                return self.model.unknown("field", reference)
            parent = self._extended(FoundField(view, *field), (*heirs, label))
            if isinstance(parent, Problem):
                return parent
            inherited = parent._replace(definition=overlay(inherited and inherited.definition, parent.definition))
        if inherited is None:
            return found
        is_own = found.definition.sql is not None or inherited.view.definition.template
        return (found if is_own else inherited)._replace(definition=overlay(inherited.definition, found.definition))

    def _composite(self, reference: str) -> Lineage:
        prefix, _, rest = reference.removeprefix("@").partition(".")
        own = self.topic and self.topic.definition
        if own and reference in own.mappings:
            return combined(map(self.field, own.mappings[reference]))
        if own and reference in own.shared:
            return sql.expression(self, own.shared[reference].sql or "", None, reference)
        if prefix == "_shared_views_":
            return self.field(rest)
        member = self.scope.topic(prefix)
        return self.in_topic(member).field(rest) if member else failing(self.model.unknown("field", reference))

    def _relation(self, view: View) -> Relation:
        table, model = view.table, self.model
        if table.sql is not None:
            return queries.of_sql(self, table.sql, f"the view {view.name}")
        if table.query:
            return queries.of_query_view(self, table.query)
        if table.uploaded and not table.name:
            return broken(failing(problems.uploaded(view.name)))
        if not table.name and not (table.stem and table.schema):
            missing = problems.missing_model(model.id) if model.is_missing else problems.no_table(view.name)
            return broken(failing(*view.problems or [missing]))
        if model.database is None:
            return broken(failing(model.unmapped()))
        catalog, schema, name = (part and with_constants(part, model.layer.constants)[0] for part in table.parts())
        located = model.database.locate(Table(catalog, schema, name), view.definition.dbt, model.layer.schemas)
        return broken(failing(located)) if isinstance(located, Problem) else of_table(located)
