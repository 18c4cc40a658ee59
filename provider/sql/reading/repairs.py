"""Second attempts at statements that sqlglot rejects, with the words that do not bear on lineage left out."""

from collections.abc import Iterator

from sqlglot.tokenizer_core import Token, TokenType

from .column_changes import names_column
from .cursor import Cursor, NoMatchError
from .grammar import word
from .routines import object_kind

_QUERY_OPENERS = ("SELECT", "WITH", "(", "FROM", "VALUES", "TABLE", "PIVOT", "UNPIVOT")
_TEMPORARY = frozenset({"TEMP", "TEMPORARY", "VOLATILE"})
# These and all that follows them, outside brackets.
_TAILS = (
    "WITH CHECK OPTION",
    "WITH CASCADED CHECK OPTION",
    "WITH LOCAL CHECK OPTION",
    "WITH READ ONLY",
    "WITH NO SCHEMA BINDING",
    "WITH NO DATA",
    "WITH DATA",
    "LOG ERRORS",
    "DISTRIBUTED BY",
    "DISTRIBUTED RANDOMLY",
    "WHERE CURRENT OF",
    "OPTION (",
    "SETTINGS",
    "FORMAT",
)
_NOISE = (
    "OVERRIDING SYSTEM VALUE",
    "OVERRIDING USER VALUE",
    "LOW_PRIORITY",
    "HIGH_PRIORITY",
    "DELAYED",
    "QUICK",
    "IGNORE",
    "STRICT",
    "BULK COLLECT",
    "WITH SCHEMA EVOLUTION",
)


def keyword(text: str, near: Token, kind: TokenType | None = None) -> Token:
    return Token(kind or TokenType[text], text, near.line, near.col, near.start, near.end)


def repairs(cursor: Cursor) -> Iterator[list[Token]]:
    tokens = _without_noise(cursor)
    if len(tokens) < len(cursor.tokens):
        yield tokens
    if tokens and word(tokens[0]) in ("CREATE", "REPLACE", "ALTER"):
        try:
            yield from _plain_creates(cursor.over(tokens))
        except NoMatchError:
            return


def _without_noise(cursor: Cursor) -> list[Token]:
    kept: list[Token] = []
    depth, in_query = 0, cursor.peek() != "CREATE"
    while not cursor.done:
        if cursor.peek(1) != "NULLS" and cursor.accept(*_NOISE):
            continue
        if cursor.peek(-1) in ("INSERT", "UPDATE", "DELETE", "MERGE") and cursor.accept("TOP"):
            cursor.group_tokens()
            cursor.accept("PERCENT")
        elif not depth and in_query and _at_tail(cursor):
            break
        elif not cursor.done:
            kept.append(token := cursor.take())
            depth += (token.token_type is TokenType.L_PAREN) - (token.token_type is TokenType.R_PAREN)
            in_query = in_query or token.token_type is TokenType.SELECT
    return kept


def _at_tail(cursor: Cursor) -> bool:
    start = cursor.index
    tail = cursor.accept(*_TAILS)
    # The last two are also the names of columns and functions.
    found = (
        cursor.peek(1) == "="
        if tail == "SETTINGS"
        else cursor.index + 1 == len(cursor.tokens)
        if tail == "FORMAT"
        else bool(tail)
    )
    cursor.index = start
    return found


def _plain_creates(cursor: Cursor) -> Iterator[list[Token]]:
    """CREATE TABLE or VIEW with its name, the names of its columns and its query, and no options."""
    first = cursor.tokens[0]
    kind, ahead = object_kind(cursor)
    if kind not in ("TABLE", "VIEW"):
        return
    modifiers = {cursor.peek(index) for index in range(ahead)}
    cursor.index = ahead + 1
    head = [keyword("CREATE", first), *([keyword("TEMPORARY", first)] if modifiers & _TEMPORARY else [])]
    head.append(keyword(kind, first))
    if cursor.accept("IF NOT EXISTS"):
        head += cursor.tokens[cursor.index - 3 : cursor.index]
    head += cursor.name()
    if cursor.accept("ON CLUSTER"):
        cursor.take()
    columns = cursor.over(cursor.group()).items() if cursor.peek() == "(" and cursor.peek(1) != "SELECT" else []
    while not cursor.done and not (cursor.peek() == "AS" and cursor.peek(1) in _QUERY_OPENERS):
        if cursor.peek() == "TO" and kind == "VIEW":
            head += [cursor.take(), *cursor.name()]
        elif cursor.accept("PARTITIONED BY") and cursor.peek() == "(":
            columns += [
                item for item in cursor.over(cursor.group()).items() if len(item.tokens) > 1 and item.peek(1) != "("
            ]
        elif cursor.peek() in ("SELECT", "CLONE", "LIKE"):
            break
        elif not cursor.group_tokens():
            cursor.take()
    query = cursor.rest()
    if query[1:] and word(query[1]).endswith("PIVOT"):
        query = [query[0], keyword("(", first, TokenType.L_PAREN), *query[1:], keyword(")", first, TokenType.R_PAREN)]
    if query or columns:
        yield head + _column_list(columns, first, typed=True) + query
        yield head + _column_list(columns, first, typed=False) + query


def _column_list(columns: list[Cursor], near: Token, *, typed: bool) -> list[Token]:
    tokens: list[Token] = []
    for column in columns:
        column.index = 0
        if not names_column(column):
            continue
        if column.peek() == "LIKE":
            definition = [column.take(), *column.name()]
        else:
            definition = [column.take()]
            if typed and not column.done and column.peek() not in ("COMMENT", "WITH", "MASKING", "OPTIONS"):
                definition += [column.take(), *column.group_tokens()]
        tokens += [keyword(",", near, TokenType.COMMA), *definition]
    return [keyword("(", near, TokenType.L_PAREN), *tokens[1:], keyword(")", near, TokenType.R_PAREN)] if tokens else []
