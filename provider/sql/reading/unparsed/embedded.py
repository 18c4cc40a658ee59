"""What the readers share: handing the queries inside a statement back to sqlglot."""

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from ..blocks import queries_in
from ..commands import Command
from ..cursor import Cursor
from ..trees import parse_tree

Read = exp.Expr | Command | None  # None leaves the statement to sqlglot

WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE")


def parsed(cursor: Cursor, *parts: str | list[Token]) -> exp.Expr:
    """The tree of a statement made of new words and the old one's tokens."""
    return parse_tree(cursor.over(cursor.joined(*parts)))


def embedded_queries(cursor: Cursor) -> list[exp.Expr]:
    return [parsed(cursor, tokens) for tokens in queries_in(cursor)]
