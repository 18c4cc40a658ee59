"""What INSERT, UPDATE, DELETE and MERGE share: SET lists, and the rows that they hand back."""

from collections.abc import Iterator

from sqlglot import exp

from .. import problems
from ..flow import GAP, NOTHING, TRANSFORMATION
from ..queries import expressions, sources, trace_query
from ..queries.projections import trace_projections
from ..queries.scope import Scope, Source
from ..relations import Relation, Unlisted, Value, blend
from .targets import Target, by_position, open_target


def assignments(items: list[exp.Expr], scope: Scope) -> Iterator[tuple[exp.Expr, Value]]:
    """Each assigned column with its new value."""
    for item in items:
        if isinstance(item.this, exp.Parameter):  # T-SQL's SET @v = x, or SET @v = column = x
            item = item.expression
            if not isinstance(item, exp.EQ):
                continue
        left, right = item.this, item.expression
        if isinstance(item, exp.Dot):  # T-SQL's SET column.WRITE(...)
            yield item, expressions.evaluate(right, scope)
        elif isinstance(left, exp.Tuple | exp.Paren):
            columns = left.expressions or [left.this]
            yield from zip(columns, _row(right, len(columns), scope), strict=True)
        else:
            yield left, expressions.evaluate(right, scope)


def assigned_values(items: list[exp.Expr], target: Target, scope: Scope) -> list[Value]:
    return [to_column(left, value, target, scope) for left, value in assignments(items, scope)]


def to_column(left: exp.Expr, value: Value, target: Target, scope: Scope) -> Value:
    """Setting an element or a field changes the whole column."""
    context = scope.context
    if isinstance(left, exp.Dot) and isinstance(left.expression, exp.Func):  # a method changes the old value
        name = target.spelled(context.column_keys(left.this.find_all(exp.Identifier, bfs=False))[-1], context, left)
        return blend([value, target.relation.get(name) or value]).after(TRANSFORMATION).named(name)
    column = left if isinstance(left, exp.Column) else next(left.find_all(exp.Column, bfs=False))
    path = context.column_keys(column.parts)
    while len(path) > 1 and (scope.named([path[0].lower()]) or not target.relation.lookup(path[0].lower())):
        path = path[1:]
    if column is not left or len(path) > 1:
        index = left.expressions if isinstance(left, exp.Bracket) else None
        value = value.after(TRANSFORMATION, expressions.origins_of(index, TRANSFORMATION, scope))
    return value.named(target.spelled(path[0], context, left))


def returned(
    node: exp.Expr, table: exp.Expr, target: Target, written: list[Value], scope: Scope, *, inserts: bool = False
) -> Relation | None:
    """RETURNING and OUTPUT see the row as the statement left it. `scope` holds the statement's tables."""
    clause, context = node.args.get("returning"), scope.context
    if not clause:
        return None
    new = _new_row(target, written, keeps_old=not inserts)
    name = sources.alias_name(table) or (table.name.lower(),)
    inner = Scope(context, scope.parent)
    inner.add(Source(name, new))
    for source in scope.sources:
        if source.name[-1:] != name:
            inner.add(source)
    for word, relation in (("inserted", new), ("new", new), ("deleted", target.relation), ("old", target.relation)):
        if word not in inner.by_name:
            inner.add(Source((word,), relation, qualified_only=True))
    result = trace_projections(clause.expressions, inner)
    if (into := clause.args.get("into")) and context.engine.output_clause:
        _output_into(into, result, scope)
    return result


def _new_row(target: Target, written: list[Value], *, keeps_old: bool) -> Relation:
    changed: dict[str, list[Value]] = {}
    for value in written:
        changed.setdefault(value.name, []).append(value)
    row = {value.name: value if keeps_old else Value(value.name, NOTHING) for value in target.relation.values}
    row |= {name: blend(values) for name, values in changed.items()}
    unlisted = target.relation.unlisted if keeps_old or not target.relation.unlisted else (Unlisted(origins=GAP),)
    return Relation(list(row.values()), unlisted)


def _output_into(into: exp.Expr, result: Relation, scope: Scope) -> None:
    context = scope.context
    table = into.this if isinstance(into, exp.Schema) else into
    target = open_target(table, context)
    listed = [target.spelled(name, context) for name in context.column_keys(into.expressions)]
    target.write(by_position(target, listed or target.columns(context), result, context), context)


def _row(node: exp.Expr, width: int, scope: Scope) -> list[Value]:
    row = (
        trace_query(node, scope)
        if isinstance(node, exp.Query)
        else sources.values_relation(exp.Values(expressions=[node]), scope)
    )
    if row.unlisted:
        scope.context.require_listed(row, node)
    elif len(row.values) != width:
        scope.context.report(problems.column_count("the assignment", width, len(row.values)), node)
        return [Value("", GAP)] * width
    return row.renamed([""] * width).values[:width]
