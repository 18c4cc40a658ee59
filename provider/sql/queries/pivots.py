"""Clauses that reshape a FROM item: PIVOT, UNPIVOT and MATCH_RECOGNIZE."""

from itertools import product

from sqlglot import exp

from .. import problems
from ..flow import CONDITIONAL, FILTER, GAP, GROUP_BY, NOTHING, SORT, Origins
from ..problems import UntraceableError
from ..relations import Relation, Unlisted, Value, blend, side_by_side
from . import expressions, query, sources, stars
from .scope import Scope, Source, without


def trace_pivot(node: exp.Expr, scope: Scope) -> Source:
    """Reshapes everything in the scope."""
    fields = node.args.get("fields") or []
    if node.args.get("unpivot"):
        targets = [name for target in node.expressions for name in _members(target)]
        groups = [group for field in fields for group in field.expressions]
        labels = [name for field in fields for name in _members(field.this)]
        relation = _unpivot(groups, labels, targets, scope, values_first=scope.context.engine.unpivot_values_first)
    else:
        relation = _pivot(node.expressions, fields, node.args.get("group"), scope)
    name = sources.alias_name(node) or (scope.sources[0].name if len(scope.sources) == 1 else ())
    return Source(name, query.renamed(relation, node.args.get("alias"), scope))


def trace_pivot_statement(node: exp.Expr, outer: Scope) -> Relation:
    """DuckDB's PIVOT t ON ... USING ... and UNPIVOT t ON ... INTO ..."""
    scope = outer.child()
    sources.add_from(node.this, scope)
    if not node.args.get("unpivot"):
        return _pivot(
            node.args.get("using") or [exp.Count(this=exp.Star())], node.expressions, node.args.get("group"), scope
        )
    into = node.args.get("into")
    labels = [into.this] if into else [exp.to_identifier("name")]
    targets: list[exp.Expr] = (
        [name for target in into.expressions for name in _members(target)] if into else [exp.to_identifier("value")]
    )
    return _unpivot(node.expressions, labels, targets, scope, values_first=False)


def _members(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, exp.Alias | exp.Paren):
        return _members(node.this)
    return node.expressions if isinstance(node, exp.Tuple) else [node]


def _column_names(nodes: list[exp.Expr]) -> set[str]:
    return {column.name.lower() for node in nodes for column in node.find_all(exp.Column)}


def _pivot(aggregates: list[exp.Expr], fields: list[exp.Expr], group: exp.Expr | None, scope: Scope) -> Relation:
    """Each new column reads as agg(CASE WHEN key = ... THEN value END)."""
    context = scope.context
    keys = [field.this if isinstance(field, exp.In) else field for field in fields]
    if group:
        kept = Relation([expressions.evaluate(column, scope) for column in group.expressions])
    else:
        kept = without(scope.star(), _column_names(aggregates + keys))
    for value in kept.values:
        expressions.add(value, GROUP_BY, context.reads.rows)
    chooser = expressions.origins_of(keys, CONDITIONAL, scope)
    cells = [expressions.evaluate(aggregate.unalias(), scope) for aggregate in aggregates]
    choices = [_choices(field, scope) for field in fields]
    if not all(choices):
        context.report(problems.dynamic_columns("PIVOT"), keys[0])
        origins: Origins = chooser.union(*[cell.origins for cell in cells]) if len(cells) == 1 else GAP
        return side_by_side([kept, Relation([], (Unlisted(origins=origins),))])
    made = [
        Value(_pivot_name(labels, aggregate, len(aggregates), scope), cell.origins | chooser, node=cell.node)
        for labels in product(*choices)
        for aggregate, cell in zip(aggregates, cells, strict=True)
    ]
    return side_by_side([kept, Relation(made)])


def _choices(field: exp.Expr, scope: Scope) -> list[str]:
    """What each listed value adds to a column's name. Empty if the data decides."""
    listed = field.expressions if isinstance(field, exp.In) else []
    if query_ := field.args.get("query") or next((item for item in listed if isinstance(item, exp.Query)), None):
        query.trace_query(query_, scope)
        return []
    return [] if any(isinstance(item, exp.PivotAny) for item in listed) else [_label(item, scope) for item in listed]


def _label(item: exp.Expr, scope: Scope) -> str:
    context = scope.context
    if isinstance(item, exp.Alias):
        return context.column_key(item.args["alias"])
    if isinstance(item, exp.Tuple):
        return "_".join(_label(member, scope) for member in item.expressions)
    if isinstance(item, exp.Column):
        return context.column_key(item)
    literal = item.find(exp.Literal)
    text = literal.name if literal else str(item.this).lower() if isinstance(item, exp.Boolean) else "null"
    return context.engine.column_key(context.engine.pivot_string.format(text) if item.is_string else text)


def _pivot_name(labels: tuple[str, ...], aggregate: exp.Expr, count: int, scope: Scope) -> str:
    engine, label = scope.context.engine, "_".join(labels)
    alias = scope.context.column_key(aggregate.args["alias"]) if aggregate.alias else ""
    if count > 1 and not alias:
        alias = f"{aggregate.key}({', '.join(column.name for column in aggregate.find_all(exp.Column))})".lower()
    if not alias or (count == 1 and not engine.pivot_names_lone_aggregate):
        return f"_{label}" if engine.pivot_aggregate_first and label[:1].isdigit() else label
    return f"{alias}_{label}" if engine.pivot_aggregate_first else f"{label}_{alias}"


def _unpivot(
    groups: list[exp.Expr], labels: list[exp.Expr], targets: list[exp.Expr], scope: Scope, *, values_first: bool
) -> Relation:
    """Reads as a UNION ALL with one branch for each group of columns, in which the label is a literal."""
    context = scope.context
    branches: list[list[Value]] = []
    used: set[str] = set()
    for group in groups:
        if stars.is_star(group):
            picked = stars.expand(group, scope)
            context.require_listed(picked, group)
            branches += [[value] for value in picked.values]
            used |= {value.name.lower() for value in picked.values}
        else:
            branches.append([expressions.evaluate(member, scope) for member in _members(group)])
            used |= _column_names(_members(group))
    if any(len(branch) != len(targets) for branch in branches):
        raise UntraceableError(problems.column_count("UNPIVOT", len(targets), len(branches[0])))
    values = [
        blend([branch[index] for branch in branches] or [Value("", GAP)]).named(name)
        for index, name in enumerate(context.column_keys(targets))
    ]
    names = [Value(name, NOTHING) for name in context.column_keys(labels)]
    return side_by_side([without(scope.star(), used), Relation(values + names if values_first else names + values)])


def match_recognize(node: exp.Expr, scope: Scope) -> Source:
    args, context, whole = node.args, scope.context, scope.star()
    inner = Scope(context, scope.parent)
    inner.add(Source((), whole))
    for variable in {column.table.lower() for column in node.find_all(exp.Column) if column.table}:
        inner.add(Source((variable,), whole, qualified_only=True))
    partition = [expressions.evaluate(key, inner) for key in args.get("partition_by") or ()]
    for value in partition:
        expressions.add(value, GROUP_BY, context.reads.rows)
    expressions.decide_rows(args.get("order"), SORT, inner)
    expressions.decide_rows(args.get("define"), FILTER, inner)
    measures = [
        expressions.evaluate(measure.this.unalias(), inner).named(context.column_key(measure.this.args["alias"]))
        for measure in args.get("measures") or ()
    ]
    kept = whole if node.text("rows").upper().startswith("ALL") else Relation(partition)
    relation = side_by_side([kept, Relation(measures)])
    return Source(sources.alias_name(node), query.renamed(relation, args.get("alias"), scope))
