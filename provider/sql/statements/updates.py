"""UPDATE, DELETE and TRUNCATE."""

from sqlglot import exp

from .. import problems
from ..flow import FILTER, SORT, Reads
from ..problems import UntraceableError
from ..queries import expressions, sources
from ..queries.scope import Scope, Source
from ..relations import Relation, Value
from .assignments import assignments, returned, to_column
from .targets import Target, open_target
from .through import base_column


def update(node: exp.Expr, outer: Scope) -> Relation | None:
    context, from_ = outer.context, node.args.get("from_")
    items = _items(from_.this) if from_ else []
    own = _repeated_in(node.this, items, outer)
    candidates = [own] if own else _items(node.this)
    scope = _scope([*([] if own else [node.this]), *([from_.this] if from_ else [])], node, outer)
    targets: dict[int, tuple[Target, list[Value]]] = {}
    for left, value in assignments(node.expressions, scope):
        table, left = base_column(_owner(left, candidates, scope), left, node, scope)
        if id(table) not in targets:
            targets[id(table)] = open_target(table, context), []
        target, values = targets[id(table)]
        values.append(to_column(left, value, target, scope))
        if context.engine.assigns_in_order and len(candidates) == 1:
            scope.merged[values[-1].name.lower()] = values[-1]
    every_row = not (node.args.get("where") or node.args.get("limit")) and len(scope.sources) == 1
    for target, values in targets.values():
        target.read_in_place(context)
        target.write(values, context, "columns" if every_row else "nothing")
    if not targets:
        return None
    target, values = next(iter(targets.values()))
    return returned(node, candidates[0], target, values, scope)


def delete(node: exp.Expr, outer: Scope) -> Relation | None:
    context = outer.context
    named = node.args.get("tables") or [node.this]
    clauses = [*([node.this] if node.this and node.args.get("tables") else []), *(node.args.get("using") or ())]
    items = [item for clause in clauses for item in _items(clause)]
    repeated = [_repeated_in(table, items, outer) for table in named]
    tables = [own or table for own, table in zip(repeated, named, strict=True)]
    absent = [table for own, table in zip(repeated, named, strict=True) if own is None]
    scope = _scope(absent + clauses, node, outer)
    targets = [open_target(base_column(table, None, node, scope)[0], context) for table in tables]
    every_row = not (node.args.get("where") or node.args.get("limit")) and len(scope.sources) == 1
    for target in targets:
        target.read_in_place(context)
        if every_row and target.kind == "temporary" and not node.args.get("returning"):
            context.reads = Reads()
        target.write([], context, "rows" if every_row else "nothing")
    return returned(node, tables[0], targets[0], [], scope)


def truncate(node: exp.Expr, scope: Scope) -> None:
    if node.args.get("is_database"):
        return
    for table in node.expressions:
        partly = node.args.get("partition") or table.args.get("partition")
        open_target(table, scope.context).write([], scope.context, "nothing" if partly else "rows")


def _scope(clauses: list[exp.Expr], node: exp.Expr, outer: Scope) -> Scope:
    """The statement's tables, with the clauses that choose its rows traced."""
    scope = outer.child()
    for clause in clauses:
        sources.add_from(clause, scope)
    expressions.decide_rows(node.args.get("where"), FILTER, scope)
    expressions.decide_rows(node.args.get("order"), SORT, scope)
    return scope


def _items(clause: exp.Expr) -> list[exp.Expr]:
    """The tables and subqueries that a FROM clause joins."""
    if isinstance(clause, exp.Subquery) and isinstance(clause.this, exp.Table) and not clause.alias:
        own = _items(clause.this)
    else:
        own = [clause]
    return own + [item for join in clause.args.get("joins") or () for item in _items(join.this)]


def _repeated_in(table: exp.Expr, items: list[exp.Expr], scope: Scope) -> exp.Expr | None:
    """The item of FROM that the target stands for, as in UPDATE d ... FROM dim d."""
    if table.alias or not isinstance(table, exp.Table):
        return None
    name, schema = table.name.lower(), table.text("db").lower()
    if not schema and (aliased := [item for item in items if item.alias.lower() == name]):
        return aliased[0]
    same = [
        item
        for item in items
        if isinstance(item, exp.Table)
        and item.name.lower() == name
        and (item.text("db").lower() == schema or (not item.alias and not schema))
    ]
    plain = [item for item in same if not item.alias]
    if plain or (len(same) == 1 and scope.context.engine.target_may_be_aliased):
        return (plain or same)[0]
    return None


def _owner(left: exp.Expr, candidates: list[exp.Expr], scope: Scope) -> exp.Expr:
    """Which of the joined tables a column of MySQL's UPDATE belongs to."""
    if len(candidates) == 1:
        return candidates[0]
    qualifier, name = left.text("table").lower(), scope.context.column_key(left)
    pairs: list[tuple[exp.Expr, Source]] = [
        (table, source) for table in candidates for source in scope.named([table.alias_or_name.lower()])[:1]
    ]
    if qualifier:
        owners = [table for table, source in pairs if source.name[-1] == qualifier]
    else:
        tables = [(table, source) for table, source in pairs if isinstance(table, exp.Table)]
        owners = [table for table, source in tables if source.relation.lookup(name.lower())]
        owners = owners or [table for table, source in tables if source.relation.unlisted]
    if len(owners) != 1:
        raise UntraceableError(problems.ambiguous_column(name) if owners else problems.unknown_column(name))
    return owners[0]
