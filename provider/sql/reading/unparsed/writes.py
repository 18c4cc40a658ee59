"""Forms of INSERT and its like that sqlglot lacks."""

from sqlglot.tokenizer_core import Token, TokenType

from ...engines import Engine, word_set
from ..commands import Inert, Load, Opaque, Unload
from ..cursor import Cursor
from ..grammar import STRINGS, word
from .calls import execute
from .embedded import WRITES, Read, parsed
from .settings import search_path

_CONSTANTS = STRINGS | {TokenType[name] for name in word_set("NUMBER NULL TRUE FALSE DASH COMMA L_PAREN R_PAREN")}


def query_or_write(cursor: Cursor, engine: Engine) -> Read:
    """sqlglot parses these, but for a few clauses."""
    if len(cursor.tokens) > 100 and cursor.peek() == "INSERT" and (first_row := _one_of_many_rows(cursor)):
        return parsed(cursor, first_row)
    if engine.output_clause:
        return _insert_exec(cursor, engine) or _output_into(cursor.over(cursor.tokens))
    if engine.into_outfile:
        return _into_outfile(cursor) if cursor.peek() != "INSERT" else _inline_data(cursor)
    if cursor.accept("SELECT SET_CONFIG (", "SELECT PG_CATALOG . SET_CONFIG (") and cursor.string() == "search_path":
        cursor.expect(",")
        return search_path(cursor.over([cursor.take()]))
    return None


def _one_of_many_rows(statement: Cursor) -> list[Token] | None:
    """A bulk INSERT up to the end of its first row, if nothing but constants follow."""
    cursor = statement.over(statement.tokens)
    head = cursor.until(("VALUES", "SELECT", "OUTPUT"))
    if cursor.peek() != "VALUES":
        return None
    head += [cursor.take(), *cursor.optional_group()]
    return head if _CONSTANTS.issuperset([token.token_type for token in cursor.rest()]) else None


def _insert_exec(cursor: Cursor, engine: Engine) -> Read:
    head = cursor.over(cursor.until(("EXEC", "EXECUTE")))
    if cursor.done or not head.accept("INSERT INTO", "INSERT"):
        return None
    call = execute(cursor, engine)
    return Opaque(call.routine if isinstance(call, Opaque) else "", head.table())


def _output_into(cursor: Cursor) -> Read:
    head = cursor.until(("OUTPUT",)) + cursor.until(("INTO", "FROM", "SELECT", "VALUES"))
    if not cursor.accept("INTO"):
        return None
    into = parsed(cursor, "INSERT INTO", cursor.name(), cursor.optional_group(), "VALUES (NULL)").this
    node = parsed(cursor, head, cursor.rest())
    node.args["returning"].set("into", into)
    return node


def _into_outfile(cursor: Cursor) -> Read:
    query = cursor.until(("INTO",))
    if not cursor.accept("INTO OUTFILE"):
        return None
    path = cursor.string()
    cursor.until(("FROM",))
    return Unload(parsed(cursor, query, cursor.rest()), path)


def _inline_data(cursor: Cursor) -> Read:
    cursor.expect("INSERT INTO TABLE", "INSERT INTO")
    name = cursor.name()
    cursor.optional_group()
    return Load(cursor.over(name).table(), []) if cursor.peek() == "FORMAT" else None


def replace(cursor: Cursor, engine: Engine) -> Read:
    cursor.take()
    if cursor.peek() == "TABLE":
        return parsed(cursor, "CREATE", cursor.rest())
    cursor.skip("LOW_PRIORITY", "DELAYED", "INTO")
    return parsed(cursor, "INSERT INTO", cursor.rest())


def apply_changes(cursor: Cursor, engine: Engine) -> Read:
    """Databricks keeps the latest row of each key."""
    cursor.expect("APPLY CHANGES INTO", "AUTO CDC INTO", "AUTO CDC ONCE INTO")
    target, source = cursor.name(), cursor.until(("KEYS",))
    cursor.expect("KEYS")
    keys = cursor.group()
    cursor.until(("SEQUENCE",))
    cursor.expect("SEQUENCE BY")
    order = cursor.until(("COLUMNS", "STORED", "TRACK"))
    columns = cursor.until(("STORED", "TRACK"))[1:] or "*"
    return parsed(cursor, "INSERT INTO", target, "BY NAME SELECT", columns, source, "GROUP BY", keys, "ORDER BY", order)


def explain(cursor: Cursor, engine: Engine) -> Read:
    """With ANALYZE, the statement does run."""
    options = {word(token) for token in cursor.until((*WRITES, "CREATE", "WITH", "SELECT"))}
    runs = "ANALYZE" in options and not options & {"FALSE", "OFF"} and not cursor.done
    return parsed(cursor, cursor.rest()) if runs else Inert()
