"""Prepared statements and calls of routines."""

from sqlglot import exp

from ...engines import Engine
from .. import commands
from ..commands import Command, Inert, Opaque, Rename
from ..cursor import Cursor
from ..grammar import STRINGS, word
from ..templates import describe
from .embedded import WRITES, Read, parsed


def prepare(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    name = cursor.take().text.lower()
    cursor.optional_group()
    is_plain = cursor.accept("AS", "FROM") and cursor.peek() in (*WRITES, "SELECT", "WITH", "CREATE")
    return commands.Prepare(name, parsed(cursor, cursor.rest())) if is_plain else Inert()


def execute(cursor: Cursor, engine: Engine) -> Read:
    verb = word(cursor.take())
    if cursor.peek() == "AS":
        return Inert()
    if cursor.peek() == "@" and cursor.peek(2) == "=":
        cursor.index += 3
    if cursor.peek() in ("(", "@", "IMMEDIATE", ""):
        return Opaque("")
    name = cursor.name()
    last = name[-1].text.lower()
    if verb != "CALL" and not engine.executes_routines:
        return commands.Execute(last)
    if last == "sp_rename":
        return _sp_rename(cursor)
    return Opaque("") if last == "sp_executesql" else call_of(cursor.text(name))


def call_of(name: str) -> Command:
    if "'" in name:
        return Opaque("")
    return Inert() if name.lower().startswith(("dbms_output.", "dbms_stats.", "raise_")) else Opaque(describe(name))


def _sp_rename(cursor: Cursor) -> Read:
    texts = [token.text for token in cursor.rest() if token.token_type in STRINGS]
    if len(texts) < 2:
        return Opaque("sp_rename")
    old, new, kind = texts[0], texts[1], texts[2].upper() if texts[2:] else "OBJECT"
    if kind == "COLUMN":
        table, _, column = old.rpartition(".")
        change = commands.ColumnChange(exp.to_identifier(column.strip("[]")), exp.to_identifier(new))
        return commands.ChangeColumns(cursor.table_named(table), [change])
    return Rename([(cursor.table_named(old), cursor.table_named(new))], True) if kind == "OBJECT" else Inert()
