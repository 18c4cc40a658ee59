"""Cuts the call or select item that does not parse out of a statement, and leaves a mark in its place."""

from sqlglot.tokenizer_core import Token, TokenType

from ..engines import word_set
from .cursor import Cursor, NoMatchError
from .grammar import word
from .templates import OPERAND_ENDS, UNREADABLE

_SEVERAL = word_set("SELECT COLUMNS UNNEST EXPLODE POSEXPLODE INLINE STACK UNTUPLE TRANSFORM INTO")
_NAMES = (TokenType.VAR, TokenType.IDENTIFIER)


def without_part_at(index: int, cursor: Cursor) -> list[Token]:
    start, end = _call_around(index, cursor) or _item_around(index, cursor)
    first = cursor.tokens[start]
    mark = Token(TokenType.VAR, UNREADABLE, first.line, first.col, first.start, first.end)
    return [*cursor.tokens[:start], mark, *cursor.tokens[end:]]


def _call_around(index: int, cursor: Cursor) -> tuple[int, int] | None:
    tokens, depth = cursor.tokens, 0
    for start in range(index - 1, 0, -1):
        depth += {"(": -1, ")": 1}.get(word(tokens[start]), 0)
        if depth < 0 and tokens[start - 1].token_type is TokenType.VAR:
            cursor.index = start
            return None if "SELECT" in map(word, cursor.group()) else (start - 1, cursor.index)
        depth = max(depth, 0)
    return None


def _item_around(index: int, cursor: Cursor) -> tuple[int, int]:
    """Without its alias. An item that may make several columns stays, as the others would move."""
    cursor.index = max((i for i in range(index) if word(cursor.tokens[i]) == "SELECT"), default=-1) + 1
    cursor.accept("DISTINCT")
    start = cursor.index
    items = cursor.over(cursor.until(("FROM",))).items()
    if start == 0 or cursor.peek() != "FROM" or cursor.peek(-1) == "DISTINCT":
        raise NoMatchError
    for item in items:
        tokens, words = item.tokens, [word(token) for token in item.tokens]
        if any(token is cursor.tokens[index] for token in tokens):
            has_star = any(text == "*" and (i == 0 or words[i - 1] == ".") for i, text in enumerate(words))
            if has_star or len(tokens) < 3 or not _SEVERAL.isdisjoint(words):
                break
            is_named = tokens[-1].token_type in _NAMES and (words[-2] == "AS" or tokens[-2].token_type in OPERAND_ENDS)
            first = cursor.tokens.index(tokens[0], start)
            return first, first + len(tokens) - is_named
    raise NoMatchError
