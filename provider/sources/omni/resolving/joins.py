"""The keys that join the views of a query or a topic."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

from ....model import EdgeKind
from .. import problems
from ..definitions import Names, TopicDef
from . import sql
from .lineage import Lineage, combined, failing
from .scope import Scope

if TYPE_CHECKING:
    from .resolver import Resolver


def keys(resolver: "Resolver", left: str, right: str) -> Lineage:
    scope = resolver.scope
    if missing := [name for name in (left, right) if scope.view(name) is None]:
        return failing(*(resolver.model.unknown("view", name) for name in missing))
    # A view that extends another is joined as that one is, unless it has a relationship of its own.
    pairs = [(one, other) for one in _family(scope, left) for other in _family(scope, right)]
    join = next(filter(None, (scope.joins.get(pair) or scope.joins.get(pair[::-1]) for pair in pairs)), None)
    if join is None:
        return failing(problems.no_join(left, right))
    if not join.sql:  # a cross join
        return Lineage()
    return sql.expression(resolver, join.sql, None, f"the join of {left} and {right}").through(EdgeKind.JOIN)


def along(resolver: "Resolver", path: Iterable[str]) -> Lineage:
    steps = pairwise(path)
    return combined(part for left, right in steps for part in (keys(resolver, left, right), resolver.rows(right)))


def path_in_topic(topic: TopicDef, view: str) -> Names:
    path = [view]
    while (parent := topic.joined.get(path[-1])) and parent not in path:
        path.append(parent)
    return tuple(dict.fromkeys([topic.base_view or "", *reversed(path)]))


def _family(scope: Scope, name: str) -> Names:
    view = scope.view(name)
    return view.family if view else ()
