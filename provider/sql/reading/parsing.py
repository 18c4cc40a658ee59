"""Turns a statement's tokens into a tree or a command, or says why it cannot."""

from contextlib import suppress

from sqlglot import ParseError, exp
from sqlglot.tokenizer_core import Token, TokenType

from .. import problems
from ..engines import Engine
from ..problems import UntraceableError
from . import unparsed
from .commands import Command
from .cursor import Cursor, NoMatchError
from .statement import Statement
from .trees import parse_tree

MAX_TOKENS = 2_000_000
MAX_NESTING = 100

_DEEPER = frozenset({TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE})
_SHALLOWER = frozenset({TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END})


def parse(statement: Statement, engine: Engine) -> None:
    """Sets the statement's node, or adds a problem."""
    cursor = Cursor(statement.tokens, statement.sql, engine)
    line = statement.line
    try:
        _check_size(statement.tokens, statement.text)
        statement.node = _read(cursor, engine)
        return
    except UntraceableError as error:
        problem = error.problem
    except RecursionError:
        problem = problems.too_large(f"{MAX_NESTING} levels of nesting")
    except ParseError as error:
        place = error.errors[0] if error.errors else {}
        problem, line = problems.syntax(engine.dialect, place.get("col")), place.get("line") or line
    except Exception:  # sqlglot raises all sorts of errors on odd input
        problem = problems.syntax(engine.dialect)
    statement.problems.append(problems.at_line(problem, line))


def _check_size(tokens: list[Token], text: str) -> None:
    if len(tokens) > MAX_TOKENS:
        raise UntraceableError(problems.too_large(f"{MAX_TOKENS:,} tokens"))
    if len(tokens) <= MAX_NESTING or sum(map(text.lower().count, ("(", "[", "{", "case"))) <= MAX_NESTING:
        return
    depth = 0
    for kind in [token.token_type for token in tokens]:
        if kind in _DEEPER:
            depth += 1
            if depth > MAX_NESTING:
                raise UntraceableError(problems.too_large(f"{MAX_NESTING} levels of nesting"))
        elif kind in _SHALLOWER:
            depth -= 1


def _read(cursor: Cursor, engine: Engine) -> exp.Expr | Command:
    with suppress(NoMatchError):
        if (command := unparsed.read_command(cursor, engine)) is not None:
            return command
    return parse_tree(cursor.over(cursor.tokens))
