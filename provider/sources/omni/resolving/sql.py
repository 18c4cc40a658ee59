"""Hands Omni's SQL to the tracer, with placeholders for references, and follows those in the result."""

from collections.abc import Iterable
from functools import cache, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from sqlglot import exp

from ....model import Problem
from ....sql.result import QueryTrace, SourceColumn
from .. import problems
from ..definitions import Names
from ..omni_sql import DBT_MODEL, is_withheld, parameters, renderings, with_constants, with_references
from .database import PLACEHOLDERS, ColumnsOf, Database, Placeholders
from .lineage import Lineage, combined, failing
from .relations import Relation, broken
from .scope import View

if TYPE_CHECKING:
    from .resolver import Resolver

_FIELDS, _OWN = "omni_fields", "omni_own"


def expression(resolver: "Resolver", sql: str, view: View | None, name: str) -> Lineage:
    """Of a field's SQL or a condition. Bare identifiers are columns of `view`."""
    forms = _forms(resolver, sql, view, name)
    if isinstance(forms, Lineage):
        return forms
    results = [form.as_expression() for form in forms]
    lineage = combined(part for result in results for part in (*result.columns.values(), result.rows))
    return lineage.as_value()


def statement(resolver: "Resolver", sql: str, name: str) -> Relation:
    """Of a SQL view or a SQL tile."""
    forms = _forms(resolver, sql, None, name)
    if isinstance(forms, Lineage):
        return broken(forms)
    results = [form.as_statement() for form in forms]
    if len(results) == 1:
        return results[0]
    names = dict.fromkeys(column for result in results for column in result.columns)
    columns = {
        column: combined(result.columns[column] for result in results if column in result.columns) for column in names
    }
    return Relation(combined(result.rows for result in results), columns, results[0].unlisted)


def _forms(resolver: "Resolver", sql: str, view: View | None, name: str) -> "list[_Form] | Lineage":
    model = resolver.model
    if is_withheld(sql) and (model.database or sql):
        return failing(problems.withheld(name))
    if model.database is None:
        return failing(model.unmapped())
    sql, unknown = with_constants(sql, model.layer.constants)
    dangling = [model.unknown("constant", constant) for constant in unknown]
    # A statement can also be filtered on its own columns, which are no fields of the model.
    dangling += [model.unknown("field", one) for one in parameters(sql) if view and not resolver.find(one, view)]
    found = failing(*(problems.within(name, problem) for problem in dangling))
    return [
        _Form(resolver, model.database, text, view, name, found)
        for text in renderings(sql, lambda parameter: resolver.choices(parameter, view))
    ]


class _Form:
    """One rendering of the SQL."""

    def __init__(
        self, resolver: "Resolver", database: Database, sql: str, view: View | None, name: str, found: Lineage
    ) -> None:
        self._resolver, self._database, self._sql, self._view = resolver, database, sql, view
        self._name, self._found = name, found
        self._fields: dict[str, str] = {}  # references, by the placeholder column of each
        self._relations: dict[str, Relation] = {}  # by placeholder table

    def as_expression(self) -> Relation:
        sql = with_references(self._sql, self._in_expression)
        tables = [f"{PLACEHOLDERS}.{_FIELDS}"] * bool(self._fields)
        if self._view:
            # Without the alias, which SQL seldom uses, views share the traces of equal expressions.
            name = self._view.name
            tables.append(f"{PLACEHOLDERS}.{_OWN}" + (f" AS {self._quoted(name)}" if name in sql.lower() else ""))
        return self._traced(f"SELECT (\n{sql}\n) AS omni_value" + f" FROM {', '.join(tables)}" * bool(tables))

    def as_statement(self) -> Relation:
        sql = with_references(self._sql, self._in_statement)
        if self._fields:  # from here they are in scope at every depth of the query
            sql = f"SELECT omni_query.* FROM {PLACEHOLDERS}.{_FIELDS}, LATERAL {_as_subquery(sql)}"
        result = self._traced(sql)
        causes = {problem.cause for problem in result.rows.problems}
        if causes & {"missing_schema", "ambiguous_column"}:
            # The model may lack some of a table's columns, so its word is taken only where that settles something.
            settled = self._traced(sql, self._resolver.model.columns)
            result = settled if set(settled.rows.problems) < set(result.rows.problems) else result
        if "missing_schema" in causes:  # there is a `*`, which still passes on any column that is asked for by name
            result.unlisted = cache(partial(self._asked, sql))
        elif result.rows.problems and not result.columns:
            return broken(result.rows)
        else:
            result.names = tuple(result.columns)
        return result

    def _asked(self, sql: str, column: str) -> Lineage:
        result = self._traced(f"SELECT {self._quoted(column)} FROM {_as_subquery(sql)}")
        return combined([*result.columns.values(), failing(*result.rows.problems)])

    def _in_expression(self, reference: str) -> str:
        is_field = "." in reference or self._resolver.find(reference, self._view)
        if reference.startswith(DBT_MODEL) or (not is_field and self._reads_table(reference)):
            return self._table(reference)
        return f"{_FIELDS}.{self._field(reference)}"

    def _reads_table(self, reference: str) -> bool:
        """Only a subquery can name a view."""
        return "select" in self._sql.lower() and self._resolver.scope.view(reference) is not None

    def _in_statement(self, reference: str) -> str:
        return f"{_FIELDS}.{self._field(reference)}" if "." in reference else self._table(reference)

    def _field(self, reference: str) -> str:
        column = self._database.engine.unquoted(f"omni_field_{len(self._fields)}")
        self._fields[column] = reference
        return column

    def _table(self, reference: str) -> str:
        name = reference.removeprefix(DBT_MODEL)
        self._relations[name] = self._resolver.named_relation(reference)
        return f"{PLACEHOLDERS}.{name if name.isidentifier() else self._quoted(name)}"

    def _quoted(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self._database.engine.dialect)

    def _traced(self, sql: str, columns_of: ColumnsOf | None = None) -> Relation:
        def names(relation: Relation) -> Names | None:
            if relation.names or not columns_of:
                return relation.names
            return columns_of(relation.table) if relation.table else relation.likely_names

        placeholders: Placeholders = (
            (_FIELDS, tuple(self._fields)),
            (_OWN, None),
            *((name, names(relation)) for name, relation in self._relations.items()),
        )
        trace = self._database.trace(sql, placeholders, columns_of)
        gap = failing(*map(self._placed, trace.problems))
        columns: dict[str, Lineage] = {}
        for column in trace.columns:
            name = self._column_name(column.name, column.sources)
            parts = [self._follow(column.sources), *([] if column.resolved else [gap])]
            columns[_unused(name, columns)] = combined(parts)
        return Relation(combined([self._follow(trace.row_sources), self._reads(trace), gap, self._found]), columns)

    def _placed(self, problem: Problem) -> Problem:
        own = f"the view {self._view.name}" if self._view else ""
        return problems.within(self._name, replace(problem, message=problem.message.replace(f"${{{_OWN}}}", own)))

    def _column_name(self, name: str, sources: frozenset[SourceColumn]) -> str:
        """A reference that is selected without an alias goes by its own name."""
        if name in self._fields:
            return self._fields[name]
        references = [self._fields[source.column] for source in sources if source.table == f"${{{_FIELDS}}}"]
        return references[0] if len(references) == len(sources) == 1 and name.lower() not in self._sql.lower() else name

    def _reads(self, trace: QueryTrace) -> Lineage:
        tables = frozenset(self._database.table_id(table) for table in trace.inputs if not table.startswith("${"))
        return combined([Lineage(inputs=tables), *(relation.rows for relation in self._relations.values())])

    def _follow(self, sources: Iterable[SourceColumn]) -> Lineage:
        return combined(self._source(table, column).through(kind) for table, column, kind in sorted(sources))

    def _source(self, table: str, column: str) -> Lineage:
        name = table.removeprefix("${").removesuffix("}")
        if name == table:
            return self._database.source(table, column)
        if name == _FIELDS:
            return self._resolver.used(self._fields[column], self._view, self._name)
        if name == _OWN and self._view:
            return self._resolver.column(self._view, column)
        return self._relations[name].column(column, name)


def _as_subquery(sql: str) -> str:
    return f"(\n{sql.rstrip().rstrip(';')}\n) AS omni_query"


def _unused(name: str, taken: dict[str, Lineage]) -> str:
    """A result can hold two columns of one name."""
    candidates = (f"{name}_{number}" if number else name for number in range(len(taken) + 1))
    return next(candidate for candidate in candidates if candidate not in taken)
