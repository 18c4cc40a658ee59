"""UNION, INTERSECT and EXCEPT."""

from sqlglot import exp

from .. import problems
from ..flow import FILTER, GAP
from ..relations import Relation, Unlisted, Value, blend
from . import expressions, names, query
from .scope import Scope


def first_branch(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.SetOperation):
        node = node.this
    return node


def trace_set_operation(root: exp.Expr, scope: Scope, first: Relation | None = None) -> Relation:
    """A chain leans left and may be thousands long, so it is walked with a loop."""
    steps, node = [], root
    while isinstance(node, exp.SetOperation):
        steps.append(node)
        node = node.this
    branches = [first or query.trace_query(node, scope)]
    subtracting = by_name = False
    for step in reversed(steps):
        right = query.trace_query(step.expression, scope)
        joins_subtrahend = isinstance(step, exp.Intersect) and scope.context.engine.intersect_binds_tighter
        subtracting = isinstance(step, exp.Except) or (subtracting and joins_subtrahend)
        if subtracting:
            expressions.add(names.whole_row("", right, scope, step.expression), FILTER, scope.context.reads.rows)
            continue
        if bool(step.args.get("by_name")) != by_name:
            branches = [_by_name(branches) if by_name else _by_position(branches, scope, root)]
            by_name = not by_name
        if by_name and (kept := _kept_names(step, branches, right)) is not None:
            whole = _by_name([*branches, right])
            branches = [Relation([value for name in kept for value in whole.lookup(name)])]
        else:
            branches.append(right)
    return _by_name(branches) if by_name else _by_position(branches, scope, root)


def _kept_names(step: exp.Expr, left: list[Relation], right: Relation) -> list[str] | None:
    """BigQuery's ON (...), LEFT and INNER narrow a union by name."""
    if step.args.get("on"):
        return [column.name.lower() for column in step.args["on"]]
    inner = step.text("kind").upper() == "INNER"
    if not inner and step.text("side").upper() != "LEFT":
        return None
    own = [value.name.lower() for value in _by_name(left).values]
    return [name for name in own if not inner or right.lookup(name)]


def _by_position(branches: list[Relation], scope: Scope, node: exp.Expr) -> Relation:
    first, context = branches[0], scope.context
    if len(branches) == 1:
        return first
    columns = [[value] for value in first.values]
    for branch in branches[1:]:
        matched = min(first.placed, branch.placed)
        if first.unlisted or branch.unlisted:
            context.require_listed(first, node)
            context.require_listed(branch, node)
        elif first.placed != branch.placed:
            context.report(problems.column_count("the set operation", first.placed, branch.placed), node)
            matched = 0
        for position, column in enumerate(columns):
            column.append(branch.values[position] if position < matched else Value("", GAP))
    unlisted = tuple(part._replace(origins=part.origins | GAP) for part in first.unlisted)
    return Relation([blend(column) for column in columns], unlisted, first.placed)


def _by_name(branches: list[Relation]) -> Relation:
    columns: dict[str, list[Value]] = {}
    for branch in branches:
        for value in branch.values:
            columns.setdefault(value.name.lower(), []).append(value)
    unlisted = [part for branch in branches for part in branch.unlisted]
    if not unlisted:
        return Relation([blend(column) for column in columns.values()])
    # Whether a branch of unknown columns has a given name cannot be told.
    tables = tuple(dict.fromkeys(table for part in unlisted for table in part.tables))
    values = [blend([*column, Value("", GAP)]) for column in columns.values()]
    return Relation(values, (Unlisted(tables, GAP),), branches[0].placed)
