"""Hands tokens to sqlglot's parser, and tries again in other ways if it rejects them."""

from collections.abc import Iterator
from contextlib import suppress

from sqlglot import ParseError, exp
from sqlglot.tokenizer_core import Token, TokenType

from .column_changes import names_column
from .cursor import Cursor, NoMatchError
from .grammar import grammar, word
from .rewrites import rewritten
from .routines import object_kind
from .templates import UNREADABLE

MAX_UNREADABLE_CALLS = 10

_QUERY_OPENERS = ("SELECT", "WITH", "(", "FROM", "VALUES", "TABLE", "PIVOT", "UNPIVOT")
_TEMPORARY = frozenset({"TEMP", "TEMPORARY", "VOLATILE"})


def parse_tree(cursor: Cursor) -> exp.Expr:
    """Raises the error of the first attempt if all fail."""
    try:
        return _tree(cursor)
    except (ParseError, NoMatchError):
        attempt = cursor
        for attempt in _second_attempts(cursor):
            with suppress(ParseError, NoMatchError):
                return _tree(attempt)
        with suppress(ParseError, NoMatchError):
            return _without_unreadable_calls(attempt)
        raise


def _tree(cursor: Cursor) -> exp.Expr:
    try:
        node = cursor.grammar.parse(cursor.tokens, cursor.sql)
    except (TypeError, ValueError, AttributeError, IndexError) as error:  # how sqlglot fails on some odd input
        raise NoMatchError from error
    is_fragment = isinstance(node, exp.Condition | exp.Alias) and not isinstance(node, exp.Query)
    if node is None or is_fragment or isinstance(node, exp.Command):
        raise NoMatchError
    return node


def _without_unreadable_calls(cursor: Cursor) -> exp.Expr:
    """A function call of a syntax of its own costs the columns that it feeds, not the statement."""
    for _ in range(MAX_UNREADABLE_CALLS):
        try:
            node = _tree(cursor)
        except ParseError as error:
            place = error.errors[0].get("line"), error.errors[0].get("col")
            index = next((i for i, token in enumerate(cursor.tokens) if (token.line, token.col) == place), 0)
            cursor = cursor.over(_without_call_at(index, cursor))
            continue
        if all(type(name.parent) is exp.Column for name in node.find_all(exp.Identifier) if name.this == UNREADABLE):
            return node
        break
    raise NoMatchError


def _without_call_at(index: int, cursor: Cursor) -> list[Token]:
    tokens, depth = cursor.tokens, 0
    for start in range(index - 1, 0, -1):
        depth += {"(": -1, ")": 1}.get(word(tokens[start]), 0)
        name = tokens[start - 1]
        if depth < 0 and name.token_type is TokenType.VAR:
            cursor.index = start
            if "SELECT" in map(word, cursor.group()):
                break
            gap = Token(TokenType.VAR, UNREADABLE, name.line, name.col, name.start, name.end)
            return [*tokens[: start - 1], gap, *cursor.rest()]
        depth = max(depth, 0)
    raise NoMatchError


def _second_attempts(cursor: Cursor) -> Iterator[Cursor]:
    forms = [cursor.tokens]
    if (tokens := rewritten(cursor)) != cursor.tokens:
        forms.append(tokens)
        yield cursor.over(tokens)
    for name in cursor.engine.grammars[1:]:
        yield from (Cursor(form, cursor.sql, cursor.engine, grammar(name)) for form in forms)
    if tokens and word(tokens[0]) == "CREATE":
        with suppress(NoMatchError):
            yield from map(cursor.over, _plain_creates(cursor.over(tokens)))


def _plain_creates(cursor: Cursor) -> Iterator[list[Token]]:
    """CREATE TABLE or VIEW with its name, its columns and its query, and none of its options."""
    kind, ahead = object_kind(cursor)
    if kind not in ("TABLE", "VIEW"):
        return
    is_temporary = any(cursor.peek(index) in _TEMPORARY for index in range(ahead))
    cursor.index = ahead + 1
    head = cursor.made(f"CREATE {'TEMPORARY' if is_temporary else ''} {kind} {cursor.accept('IF NOT EXISTS')}")
    head += cursor.name()
    if cursor.accept("ON CLUSTER"):
        cursor.take()
    columns = cursor.over(cursor.group()).items() if cursor.peek() == "(" and cursor.peek(1) != "SELECT" else []
    while not cursor.done and not _at_contents(cursor):
        if cursor.peek() == "TO" and kind == "VIEW":
            head += [cursor.take(), *cursor.name()]
        elif cursor.accept("PARTITIONED BY") and cursor.peek() == "(":
            keys = cursor.over(cursor.group()).items()
            columns += [key for key in keys if len(key.tokens) > 1 and key.peek(1) != "("]
        elif not cursor.optional_group():
            cursor.take()
    if cursor.peek(1).endswith("PIVOT"):
        contents = [cursor.take(), *cursor.made("("), *cursor.rest(), *cursor.made(")")]
    else:
        contents = cursor.rest()
    if kind == "VIEW" and [word(token) for token in contents[-3:]] == ["WITH", "NO", "DATA"]:
        del contents[-3:]
    if contents or columns:
        yield head + _column_list(columns, cursor, typed=True) + contents
        if columns:
            yield head + _column_list(columns, cursor, typed=False) + contents


def _at_contents(cursor: Cursor) -> bool:
    keyword = cursor.peek()
    return keyword in ("SELECT", "CLONE", "LIKE") or (keyword == "AS" and cursor.peek(1) in _QUERY_OPENERS)


def _column_list(columns: list[Cursor], cursor: Cursor, *, typed: bool) -> list[Token]:
    tokens: list[Token] = []
    comma = cursor.made(",")
    for column in columns:
        column.index = 0
        if column.peek() == "LIKE":
            tokens += [*comma, column.take(), *column.name()]
        elif names_column(column):
            tokens += [*comma, column.take()]
            if typed and not column.done and column.peek() not in ("COMMENT", "WITH", "MASKING", "OPTIONS"):
                tokens += [column.take(), *column.optional_group()]
    return [*cursor.made("("), *tokens[1:], *cursor.made(")")] if tokens else []
