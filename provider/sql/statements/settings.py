"""USE, search_path and variables, and the calls that cannot be followed."""

from .. import problems
from ..problems import UntraceableError
from ..queries import trace_query
from ..queries.scope import Scope
from ..reading.commands import Assign, Execute, Opaque, Prepare, SearchPath, Use
from ..reading.templates import HIDDEN
from .creates import create
from .targets import open_target

_NO_SCHEMA = ("$user", "pg_catalog", "pg_temp", "")


def use(command: Use, scope: Scope) -> None:
    context = scope.context
    catalog = context.catalog
    try:
        parts = context.name_parts(command.name)
    except UntraceableError:  # the template then turns up in every short name, and is reported there
        parts = ("${…}",)
    if len(parts) > 1:
        catalog.database, catalog.search_path = parts[-2], parts[-1:]
    elif command.level == "database":
        catalog.database, catalog.search_path = parts[0], ()
    else:
        catalog.search_path = parts


def search_path(command: SearchPath, scope: Scope) -> None:
    catalog = scope.context.catalog
    names = [name for schema in command.schemas for name in scope.context.part_keys(schema)]
    catalog.search_path = tuple(name for name in names if name not in _NO_SCHEMA) or catalog.first_search_path


def assign(command: Assign, scope: Scope) -> None:
    for name, text in command.values.items():
        scope.context.catalog.variables[name] = None if text in (HIDDEN, f"'{HIDDEN}'") else text
    for query in command.queries:
        trace_query(query, scope)
    for table in command.tables:
        create(table, scope)


def prepare(command: Prepare, scope: Scope) -> None:
    scope.context.catalog.prepared[command.name] = command.node, scope.context.statement.text


def execute(command: Execute, scope: Scope) -> None:
    context = scope.context
    if command.name not in context.catalog.prepared:
        raise UntraceableError(problems.dynamic_sql())
    node, text = context.catalog.prepared[command.name]
    context.reads.texts[text] = None
    context.run(node, scope)


def opaque(command: Opaque, scope: Scope) -> None:
    context = scope.context
    context.report(problems.opaque_call(command.routine) if command.routine else problems.dynamic_sql())
    if command.target is not None:
        open_target(command.target, context).write([], context)
