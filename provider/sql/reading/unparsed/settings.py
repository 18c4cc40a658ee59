"""USE, SET, variables and transactions."""

from ...engines import Engine
from .. import commands
from ..commands import Assign, Inert, Opaque, Transaction, Use
from ..cursor import Cursor
from ..grammar import STRINGS, identifier, word
from .embedded import Read, embedded_queries, parsed


def use(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    is_keyword = cursor.peek(1) not in (".", ";") and len(cursor.tokens) > 2
    if is_keyword and cursor.peek() in ("ROLE", "WAREHOUSE", "SECONDARY"):
        return Inert()
    level = cursor.accept("DATABASE", "CATALOG", "SCHEMA", "NAMESPACE") if is_keyword else ""
    if level == "CATALOG" or (level in ("DATABASE", "") and engine.use_sets_database):
        return Use("database", cursor.table())
    return Use("schema", cursor.table())


def set_(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    cursor.skip("SESSION", "LOCAL", "VARIABLE", "VAR")
    if not engine.text_variables and cursor.accept("SEARCH_PATH", "SCHEMA"):
        cursor.accept("TO", "=")
        return search_path(cursor)
    if cursor.peek(1) != "=" and cursor.accept("CATALOG"):
        return Use("database", cursor.table_named(cursor.take().text))
    name = cursor.text(cursor.until(("=", ":=", "TO"))).lower()
    if cursor.done:
        return Inert()
    cursor.take()
    value = cursor.rest()
    constant = value[0].text if len(value) == 1 and value[0].token_type in STRINGS else None
    if constant and name in ("@@dataset_id", "@@dataset_project_id"):
        return Use("database" if "project" in name else "schema", cursor.table_named(f"`{constant}`"))
    text = cursor.text(value) if engine.text_variables else constant
    is_used_in_names = engine.text_variables or engine.dollar_columns
    is_query = not engine.text_variables or cursor.peek(-len(value)) == "("
    values = {f"${name.rpartition(':')[2]}": text} if is_used_in_names else {}
    return Assign(values, embedded_queries(cursor.over(value)) if is_query else [])


def search_path(cursor: Cursor) -> Read:
    if cursor.peek() == "DEFAULT":
        return commands.SearchPath([])
    if cursor.index + 1 == len(cursor.tokens) and cursor.tokens[-1].token_type in STRINGS:
        cursor = cursor.over(cursor.made(cursor.string()))
    return commands.SearchPath([identifier(item.take()) for item in cursor.items()])


def reset(cursor: Cursor, engine: Engine) -> Read:
    return commands.SearchPath([]) if cursor.peek(1) in ("SEARCH_PATH", "ALL") else Inert()


def declare(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    cursor.skip("OR REPLACE", "VARIABLE", "VAR")
    if cursor.peek(1) == "HANDLER":
        return Inert()
    values: dict[str, str | None] = {}
    tables = []
    for item in cursor.over(cursor.until(("SELECT", "WITH"))).items():
        name, last = item.name(), item.tokens[-1]
        if item.accept("AS TABLE", "TABLE"):
            tables.append(parsed(cursor, "CREATE TABLE", name, item.optional_group()))
        elif word(name[0]) != "@":
            is_constant = last.token_type in STRINGS and word(item.tokens[-2]) in ("DEFAULT", "=", ":=")
            values[name[0].text.lower()] = last.text if is_constant else None
    return Assign(values, embedded_queries(cursor.over(cursor.tokens)), tuple(tables))


def queries_only(cursor: Cursor, engine: Engine) -> Read:
    if word(cursor.take()) == "PERFORM":
        return parsed(cursor, "SELECT", cursor.rest())
    return Opaque("") if "EXECUTE" in (cursor.peek(1), cursor.peek(2)) else Assign({}, embedded_queries(cursor))


def transaction(cursor: Cursor, engine: Engine) -> Read:
    verb = word(cursor.take()).partition(" ")[0]
    cursor.skip("TRANSACTION", "TRAN", "WORK", "TO", "SAVEPOINT")
    name = "" if cursor.done or cursor.peek() == "AND" else cursor.take().text.lower()
    if verb in ("BEGIN", "START"):
        return Transaction("begin")
    if verb in ("SAVEPOINT", "SAVE"):
        return Transaction("savepoint", name)
    return Transaction("commit") if verb in ("COMMIT", "END") else Transaction("rollback", name)
