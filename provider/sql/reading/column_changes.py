"""The actions of ALTER TABLE that add, drop, rename, retype or move columns."""

from typing import Literal

from sqlglot import Parser, exp
from sqlglot.tokenizer_core import TokenType

from ..engines import word_set
from .commands import ColumnChange
from .cursor import Cursor
from .grammar import identifier, word

_NOT_COLUMNS = word_set(
    "CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK KEY INDEX PROJECTION PERIOD EXCLUDE FULLTEXT SPATIAL SUPPLEMENTAL "
    "PARTITION PARTITIONS SUBPARTITION CLUSTERING SEARCH ROW DEFAULT FEATURE"
)
_AFTER_TYPE = word_set(
    "NOT NULL DEFAULT COMMENT FIRST AFTER CONSTRAINT REFERENCES UNIQUE CHECK COLLATE GENERATED AS IDENTITY ENCODE "
    "OPTIONS CODEC MATERIALIZED AUTO_INCREMENT CASCADE WITH USING"
) | {"PRIMARY KEY"}
_VERBS = ("ADD", "REPLACE", "DROP", "RENAME", "CHANGE", "MODIFY", "ALTER", "SET")
_WITH_LISTS = ("ADD", "REPLACE", "DROP", "MODIFY")


def names_column(cursor: Cursor) -> bool:
    """Whether a definition is of a column, and not of a constraint, index or partition."""
    first = cursor.peek().partition(" ")[0]
    is_typed = cursor.peek(1) in ("STRING", "TEXT", "VARCHAR", "INT", "BIGINT", "DATE")
    return not cursor.done and (first not in _NOT_COLUMNS or is_typed)


def read_column_changes(cursor: Cursor) -> list[ColumnChange]:
    changes, verb = [], ""
    for item in cursor.items():
        verb = item.accept(*_VERBS) or verb  # ADD a int, b int
        says_column = item.accept("COLUMNS", "COLUMN")
        item.accept("IF NOT EXISTS", "IF EXISTS")
        if not says_column and not names_column(item):
            verb = ""
        definitions = item.over(item.group()).items() if item.peek() == "(" and verb in _WITH_LISTS else [item]
        changes += [change for definition in definitions if (change := _change(verb, definition))]
    return changes


def _change(verb: str, cursor: Cursor) -> ColumnChange | None:
    if verb in ("", "SET") or cursor.done or cursor.peek(1) == "." or cursor.peek() == "(":
        return None
    name = identifier(cursor.take())
    if verb == "DROP":
        return ColumnChange(name, None)
    if verb == "RENAME":
        cursor.expect("TO")
        return ColumnChange(name, identifier(cursor.take()))
    new = identifier(cursor.take()) if verb == "CHANGE" else name
    says_type = verb in ("ALTER", "MODIFY") and cursor.accept("SET DATA TYPE", "TYPE")
    tokens = cursor.until(_AFTER_TYPE)
    is_safe = all(token.token_type is not TokenType.STRING for token in tokens)
    kind, place = cursor.text(tokens if is_safe else tokens[:1]).lower(), _place(cursor)
    if verb in ("ALTER", "MODIFY"):
        is_type = says_type or (tokens and tokens[0].token_type in Parser.TYPE_TOKENS and word(tokens[0]) != "SET")
        return ColumnChange(name, name, kind if is_type else "", place) if is_type or place else None
    return ColumnChange(name if verb == "CHANGE" else None, new, kind, place)


def _place(cursor: Cursor) -> exp.Identifier | Literal["first"] | None:
    cursor.until(("FIRST", "AFTER"))
    if cursor.accept("FIRST"):
        return "first"
    return identifier(cursor.take()) if cursor.accept("AFTER") else None
