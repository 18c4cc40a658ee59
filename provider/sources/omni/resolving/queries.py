"""The result of a query: that of a tile, or the one behind a query view."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from ....model import EdgeKind
from .. import problems
from ..definitions import MEASURE, Query
from ..omni_sql import references
from . import joins, sql
from .lineage import NOTHING, Lineage, combined, failing
from .relations import Relation
from .scope import Topic

if TYPE_CHECKING:
    from .resolver import Resolver


def scoped(resolver: "Resolver", query: Query) -> "Resolver":
    topic = resolver.scope.topic(query.topic)
    return resolver.in_topic(topic) if topic else resolver


def base_view(resolver: "Resolver", query: Query) -> str:
    topic = resolver.scope.topic(query.topic)
    if topic:
        return topic.definition.base_view or ""
    return query.table or next((name.partition(".")[0] for name in query.fields if "." in name), "")


def of_query(resolver: "Resolver", query: Query) -> Relation:
    if query.sql is not None:
        return _of_sql_tile(resolver, query, query.sql)
    resolver = scoped(resolver, query)
    base = resolver.scope.view(base_view(resolver, query))
    follow = _with_calculations(query, lambda name: resolver.field(name, None if "." in name else base))
    columns = {name: follow(name) for name in query.fields}
    roles = {name: found.definition.role for name in query.fields if (found := resolver.find(name))}
    is_grouped = query.grouped and MEASURE in roles.values()
    rows = [
        combined(map(follow, query.filters)).through(EdgeKind.FILTER),
        combined(map(follow, query.sorts)).through(EdgeKind.SORT),
        combined(columns[name] for name in roles if is_grouped and roles[name] != MEASURE).through(EdgeKind.GROUP_BY),
    ]
    views = frozenset[str]().union(*(part.views for part in (*columns.values(), *rows)))
    return Relation(combined([*rows, _joined(resolver, query, views)]), columns)


def of_query_view(resolver: "Resolver", query: Query) -> Relation:
    """A column goes by its alias, by its field's full name, or by the short one."""
    result = of_query(resolver, query)
    if query.sql is not None:
        return result
    columns: dict[str, Lineage] = {}
    spellings: list[Callable[[str], str]] = [
        lambda name: query.aliases.get(name, name),
        lambda name: name,
        lambda name: name.rpartition(".")[2],
        lambda name: name.rpartition(".")[2].replace("[", "_").removesuffix("]"),
        lambda name: name.rpartition(".")[2].partition("[")[0],
        lambda name: name.replace(".", "_").replace("[", "_").removesuffix("]"),
    ]
    for spell in reversed(spellings):
        names = [spell(name) for name in result.columns]
        columns |= {
            name: one for name, one in zip(names, result.columns.values(), strict=True) if names.count(name) == 1
        }
    return replace(result, columns=columns, likely_names=tuple(map(spellings[0], result.columns)))


def of_sql(resolver: "Resolver", text: str, name: str) -> Relation:
    """SQL that selects from a topic also sees the views and fields that the topic defines."""
    topics = (resolver.scope.topic(one) for one in references(text) if not resolver.scope.view(one))
    if topic := next(filter(None, topics), None):
        resolver = resolver.in_topic(topic)
    result = sql.statement(resolver, text, name)
    views = frozenset[str]().union(result.rows.views, *(column.views for column in result.columns.values()))
    return replace(result, rows=combined([result.rows, *map(resolver.rows, sorted(views))]))


def topic_rows(resolver: "Resolver", topic: Topic, views: Iterable[str] = ()) -> Lineage:
    """What a topic adds to a query of these views. Its dataset stands for that, where it has one."""
    model, resolver = resolver.model, resolver.in_topic(topic)
    listed = NOTHING
    if resolver.to_views and model.lists_topic(topic.name):
        listed = Lineage(inputs=frozenset([model.topic_id(topic.name)]))
        if topic == model.scope.topic(topic.name):
            return listed
    filters = standing_filters(resolver, topic, defaults=False)
    joined = sorted(topic.definition.joined.keys() & {*views, *filters.views})
    paths = (joins.along(resolver, joins.path_in_topic(topic.definition, view)) for view in joined)
    return combined([listed, filters, *paths, failing(*topic.problems)])


def standing_filters(resolver: "Resolver", topic: Topic, *, defaults: bool) -> Lineage:
    own = topic.definition
    base = resolver.scope.view(own.base_view or "")
    lists = (names for option, names in own.filters.items() if defaults or option != "default_filters")
    parts = [resolver.field(name, None if "." in name else base) for names in lists for name in names]
    parts += [sql.expression(resolver, text, base, f"{topic.name}'s {at}") for at, text in own.conditions.items()]
    return combined(parts).through(EdgeKind.FILTER)


def _joined(resolver: "Resolver", query: Query, views: frozenset[str]) -> Lineage:
    topic, base = resolver.scope.topic(query.topic), base_view(resolver, query)
    parts = [resolver.rows(view) for view in sorted(views.union([base] if base else []))]
    if topic:
        parts.append(topic_rows(resolver, topic, views))
    elif query.topic:
        parts.append(failing(resolver.model.unknown("topic", query.topic)))
    others = sorted(views.difference([base], topic.definition.joined if topic else ())) if base else []
    for view in others:
        path = (
            (base, *query.join_paths[view], view)
            if query.join_paths.get(view)
            else resolver.scope.paths(base).get(view)
        )
        if path is None and {(base, view), (view, base)} & resolver.scope.joins.keys():
            path = (base, view)
        missing = (
            problems.missing_model(resolver.model.id) if resolver.model.is_missing else problems.no_join(base, view)
        )
        parts.append(joins.along(resolver, dict.fromkeys(path)) if path else failing(missing))
    return combined(parts)


def _of_sql_tile(resolver: "Resolver", query: Query, text: str) -> Relation:
    """Its `fields` are only Omni's names for the columns of the result, and its filters act through templates."""
    result = of_sql(resolver, text, "the tile")
    fields = [name for name in query.fields if name not in query.calculations]
    by_position = dict(zip(fields, result.columns.values(), strict=True)) if len(fields) == len(result.columns) else {}

    def column(name: str) -> Lineage:
        if name in result.columns:
            return result.columns[name]
        lineage = result.column(name.rpartition(".")[2], "the tile's SQL")
        return by_position.get(name, lineage) if lineage.problems and not lineage.sources else lineage

    follow = _with_calculations(query, column)
    return replace(result, columns=result.columns | {name: follow(name) for name in query.calculations})


def _with_calculations(query: Query, follow_field: Callable[[str], Lineage]) -> Callable[[str], Lineage]:
    """Works out the calculations, each after those that it uses. Any that are left go round in a circle."""
    done: dict[str, Lineage] = {}
    pending = dict(query.calculations)

    def follow(name: str) -> Lineage:
        return done[name] if name in done else follow_field(name)

    while ready := [name for name, one in pending.items() if not any(used in pending for used, _ in one.uses)]:
        for name in ready:
            done[name] = combined(follow(used).through(kind) for used, kind in pending.pop(name).uses)
    done |= {name: failing(problems.circular(name)) for name in pending}
    return follow
