"""Statements that are read from tokens, in the terms that matter to lineage."""

from typing import Literal, NamedTuple

from sqlglot import exp


class Rename(NamedTuple):
    pairs: list[tuple[exp.Expr, exp.Expr]]
    stays_in_schema: bool = False  # a bare new name keeps the old one's schema


class Schemata(NamedTuple):
    """Schemas or databases are created, or dropped with all that is in them."""

    names: list[exp.Expr]
    are_databases: bool
    dropped: bool


class Swap(NamedTuple):
    first: exp.Expr
    second: exp.Expr


class MoveRows(NamedTuple):
    """A partition, or all rows, goes from one table to another of the same shape."""

    source: exp.Expr
    target: exp.Expr
    both_ways: bool = False


class ColumnChange(NamedTuple):
    old: exp.Identifier | None  # None if it is added
    new: exp.Identifier | None  # None if it is dropped
    type: str = ""
    after: exp.Identifier | Literal["first"] | None = None


class ChangeColumns(NamedTuple):
    table: exp.Expr
    changes: list[ColumnChange]
    replaces_all: bool = False
    of_view: bool = False


class Load(NamedTuple):
    table: exp.Expr
    paths: list[str]


class Unload(NamedTuple):
    query: exp.Expr
    path: str | None  # None if the rows go to the client


class Use(NamedTuple):
    level: Literal["database", "schema"]
    name: exp.Expr


class SearchPath(NamedTuple):
    schemas: list[exp.Identifier]


class Assign(NamedTuple):
    """Variables are declared or set. Queries in their values are read, but no edge passes through a variable."""

    values: dict[str, str | None]  # the text, where it is a constant
    queries: list[exp.Expr]
    tables: tuple[exp.Expr, ...] = ()  # table variables, as CREATE statements


class Transaction(NamedTuple):
    action: Literal["begin", "commit", "rollback", "savepoint"]
    savepoint: str = ""


class Opaque(NamedTuple):
    """A call or dynamic SQL, and the table that receives its rows if there is one."""

    routine: str  # empty for dynamic SQL
    target: exp.Expr | None = None


class Prepare(NamedTuple):
    name: str
    node: exp.Expr


class Execute(NamedTuple):
    name: str


class Inert:
    """It has no bearing on lineage."""


Command = (
    Rename
    | Schemata
    | Swap
    | MoveRows
    | ChangeColumns
    | Load
    | Unload
    | Use
    | SearchPath
    | Assign
    | Transaction
    | Opaque
    | Prepare
    | Execute
    | Inert
)
