"""Any query, by the type of its node, and the CTEs in front of it."""

from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from .. import problems
from ..engines import Aliases
from ..flow import TRANSFORMATION, Reads
from ..relations import Relation, side_by_side, untraced
from . import pivots, select, set_operations, sources
from .scope import Cte, Scope, Source


def trace_query(node: exp.Expr, outer: Scope) -> Relation:
    if node.args.get("with_") and not isinstance(node, exp.DML):
        outer = with_ctes(node, outer)
    if type(node) is exp.Select:
        return select.trace_select(node, outer)
    if isinstance(node, exp.SetOperation):
        return _ordered(set_operations.trace_set_operation(node, outer), node, outer)
    if isinstance(node, exp.Subquery | exp.Paren) and not (node.args.get("pivots") or node.args.get("joins")):
        return _ordered(trace_query(node.this, outer), node, outer)
    if isinstance(node, exp.Pivot) and node.this:
        return _ordered(pivots.trace_pivot_statement(node, outer), node, outer)
    if isinstance(node, exp.DML):
        return outer.context.run(node, outer) or Relation([])
    if isinstance(node, exp.Table | exp.Values | exp.Subquery | exp.Unnest | exp.TableFromRows):
        scope = outer.child()
        sources.add_from(node, scope)
        return scope.star()
    outer.context.report(problems.unsupported(f"{node.key.upper()} as a query"), node)
    return untraced()


def with_ctes(node: exp.Expr, outer: Scope) -> Scope:
    """The scope in which the body of a statement or query is traced."""
    clause = node.args.get("with_")
    if not clause:
        return outer
    scope = outer.child()
    scope.alias_rule = Aliases.FIRST
    may_recur = clause.args.get("recursive") or outer.context.engine.implicit_recursion
    sees_later = may_recur and outer.context.engine.forward_ctes
    for cte in _in_order_of_use(clause.expressions) if sees_later else clause.expressions:
        if cte.args.get("scalar"):  # ClickHouse's WITH expression AS name
            scope.aliases[cte.alias.lower()] = cte.this
        else:
            _define(cte, scope, bool(may_recur))
    for walk in filter(None, (clause.args.get("search"), clause.args.get("cycle"))):
        _add_walk_columns(walk, scope.ctes[outer.context.cte_key(clause.expressions[-1].args["alias"].this)], scope)
    return scope


def renamed(relation: Relation, alias: exp.Expr | None, scope: Scope) -> Relation:
    """With the column names of a table alias, if it has any."""
    columns = alias.args.get("columns") if alias else None
    if not columns:
        return relation
    if len(columns) > relation.placed:
        if not relation.unlisted:
            scope.context.report(problems.column_count("the alias", len(columns), relation.placed), alias)
        elif relation.unknown_tables():
            scope.context.require_listed(relation, alias)
    return relation.renamed(scope.context.column_keys(columns))


def _add_walk_columns(walk: exp.Expr, cte: Cte, scope: Scope) -> None:
    """SEARCH and CYCLE add columns, which come from their key."""
    if key := cte.relation.get(scope.context.column_key(walk.this)):
        labels = scope.context.column_keys(filter(None, (walk.expression, walk.args.get("using"))))
        added = Relation([key.after(TRANSFORMATION).named(label) for label in labels])
        cte.relation = side_by_side([cte.relation, added])


def _in_order_of_use(ctes: list[exp.Expr]) -> list[exp.Expr]:
    by_name = {cte.alias.lower(): cte for cte in ctes}
    uses = {
        name: {table.name.lower() for table in cte.find_all(exp.Table) if not table.db} & by_name.keys() - {name}
        for name, cte in by_name.items()
    }
    try:
        return [by_name[name] for name in TopologicalSorter(uses).static_order()]
    except CycleError:
        return ctes


def _define(cte: exp.Expr, scope: Scope, may_recur: bool) -> None:
    context, alias = scope.context, cte.args["alias"]
    name = context.cte_key(alias.this)
    outside, context.reads = context.reads, Reads()
    try:
        body = cte.this.unnest() if isinstance(cte.this, exp.Subquery) else cte.this
        if may_recur and isinstance(body, exp.Union):
            relation = _recursive(name, body, alias, scope)
        else:
            relation = renamed(trace_query(cte.this, scope), alias, scope)
        scope.ctes[name] = Cte(relation, context.reads)
    finally:
        context.reads = outside


def _recursive(name: str, body: exp.Union, alias: exp.Expr, scope: Scope) -> Relation:
    """Starts from the first branch, and feeds the result back in until no column gains an origin."""
    scope = with_ctes(body, scope).child()
    anchor = trace_query(set_operations.first_branch(body), scope)
    relation = renamed(anchor, alias, scope)
    while True:
        itself = scope.ctes[name] = Cte(relation, Reads())
        grown = renamed(set_operations.trace_set_operation(body, scope, anchor), alias, scope)
        if not itself.used or [v.origins for v in grown.values] == [v.origins for v in relation.values]:
            return grown
        relation = grown


def _ordered(relation: Relation, node: exp.Expr, outer: Scope) -> Relation:
    """ORDER BY after a set operation or parentheses sees only the result's columns."""
    if node.args.get("order"):
        scope = outer.child()
        scope.add(Source((), relation))
        select.trace_order(node, relation, scope)
    return relation
