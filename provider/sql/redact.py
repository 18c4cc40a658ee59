"""The one redactor for all SQL that is stored, logged or published. It works on tokens, so SQL need not parse."""

from collections.abc import Iterator

from sqlglot.tokenizer_core import Token, TokenType

from .engines import Engine, engine_for
from .literals import Fate, Literals
from .paths import clean_path
from .reading.grammar import QUOTED, STRINGS, main_grammar
from .reading.script import MAX_BODY_DEPTH
from .reading.templates import describe

CUT = "…"


def redact(sql: str, dialect: str) -> str:
    """The same SQL without comments, or any literal but those that decide lineage."""
    return _redact(sql.removeprefix("\ufeff"), engine_for(dialect), 0)


def _redact(sql: str, engine: Engine, depth: int) -> str:
    tokens, complete = main_grammar(engine).tokenize(sql)
    trusted = _trusted(tokens, sql, complete)
    literals = Literals([token for token in tokens[:trusted] if token.token_type is not TokenType.HINT], sql, engine)
    text = "".join(_pieces(literals, depth))
    return text if complete and trusted == len(tokens) else f"{text} {CUT}".lstrip()


def _trusted(tokens: list[Token], sql: str, complete: bool) -> int:
    """How many tokens come before quotes may have paired up wrongly, which turns the inside of strings into words."""
    if not complete:
        return next((index for index, token in enumerate(tokens) if token.token_type in QUOTED), len(tokens))
    for index, token in enumerate(tokens[:-1]):
        if token.token_type in STRINGS and sql[token.end] == "'":
            following = tokens[index + 1]
            is_touched = following.start == token.end + 1 and following.token_type in (TokenType.VAR, TokenType.NUMBER)
            if is_touched or (sql[token.end - 1] == "\\" and following.token_type is TokenType.VAR):
                return index
    return len(tokens)


def _pieces(literals: Literals, depth: int) -> Iterator[str]:
    sql, position = literals.sql, -1
    for token, fate in literals.fates():
        if fate is Fate.DROP or token.start < position:  # sqlglot makes three tokens of 10L
            position = max(position, token.end + 1)
            continue
        if position >= 0:
            yield _spacing(sql[position : token.start])
        yield _text(token, fate, literals, depth)
        position = token.end + 1


def _spacing(gap: str) -> str:
    """The layout between two tokens, without the comments in it."""
    if not gap.strip():
        return gap
    indent = gap[len(gap.rstrip()) :].rpartition("\n")[2]
    return f"\n{indent}" if "\n" in gap else " "


def _text(token: Token, fate: Fate, literals: Literals, depth: int) -> str:
    written = literals.sql[token.start : token.end + 1]
    if fate is Fate.KEEP:
        if " " in token.text and token.token_type not in QUOTED and "{" not in written:
            return token.text if written.upper().split() != token.text.split() else written  # ORDER /* why */ BY
        return describe(written) if token.token_type not in STRINGS else written
    if fate is Fate.HIDE:
        return "0" if token.token_type is TokenType.NUMBER else "'?'"
    if fate is Fate.PATH:
        path = describe(clean_path(token.text))
        if path == token.text:
            return written
        quote = written[-1] if token.token_type in QUOTED and written[-1] in "'\"`" else "'"
        return f"{quote}{path.replace(quote, '')}{quote}"
    inside = _redact(token.text, literals.engine, depth + 1) if depth < MAX_BODY_DEPTH else CUT
    if written.startswith("$"):
        tag = written[: written.index("$", 1) + 1]
        return f"{tag}{inside}{tag}"
    return "'{}'".format(inside.replace("'", "''"))
