"""Turns a statement's tokens into a tree or a command, or says why it cannot."""

from collections.abc import Iterator

from sqlglot import ParseError, exp
from sqlglot.tokenizer_core import Token, TokenType

from .. import problems
from ..engines import Engine
from ..problems import UntraceableError
from . import unparsed
from .commands import Command
from .cursor import Cursor, NoMatchError
from .grammar import grammar, main_grammar
from .repairs import repairs
from .statement import Statement

MAX_TOKENS = 2_000_000
MAX_NESTING = 100

_DEEPER = frozenset({TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE})
_SHALLOWER = frozenset({TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END})


def parse(statement: Statement, engine: Engine) -> None:
    """Sets the statement's node, or adds a problem."""
    cursor = Cursor(statement.tokens, statement.sql, main_grammar(engine))
    line = statement.line
    try:
        _check_size(statement.tokens)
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


def _check_size(tokens: list[Token]) -> None:
    if len(tokens) > MAX_TOKENS:
        raise UntraceableError(problems.too_large(f"{MAX_TOKENS:,} tokens"))
    if len(tokens) <= 2 * MAX_NESTING:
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
    try:
        if (command := unparsed.read_command(cursor, engine)) is not None:
            return command
    except NoMatchError:
        pass
    try:
        return _tree(cursor.over(cursor.tokens))
    except (ParseError, NoMatchError):
        for attempt in _second_attempts(cursor, engine):
            try:
                return _tree(attempt)
            except (ParseError, NoMatchError):
                continue
        raise


def _second_attempts(cursor: Cursor, engine: Engine) -> Iterator[Cursor]:
    for name in engine.grammars[1:]:
        text = "\n" * (cursor.tokens[0].line - 1) + cursor.text(cursor.tokens)
        tokens, complete = grammar(name).tokenize(text)
        if complete:
            yield Cursor(tokens, text, grammar(name))
    yield from map(cursor.over, repairs(cursor.over(cursor.tokens)))


def _tree(cursor: Cursor) -> exp.Expr:
    node = cursor.grammar.parse(cursor.tokens, cursor.sql)
    if node is None or (isinstance(node, exp.Command | exp.Condition | exp.Alias) and not isinstance(node, exp.Query)):
        raise NoMatchError
    return node
