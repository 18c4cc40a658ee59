"""The one redactor for all SQL that is stored, logged or published. It works on tokens, so SQL need not parse."""

from sqlglot.tokenizer_core import Token, TokenType

from .engines import Engine, engine_for
from .paths import clean_path
from .reading.grammar import QUOTED, STRINGS, main_grammar
from .reading.script import MAX_BODY_DEPTH
from .reading.templates import HIDDEN, describe
from .redaction.literals import Fate, Literals

CUT = "…"


def redact(sql: str, dialect: str) -> str:
    """The same SQL without comments, or any literal but those that decide lineage."""
    return _redact(sql.removeprefix("\ufeff"), engine_for(dialect), 0)


def _redact(sql: str, engine: Engine, depth: int) -> str:
    tokens, complete = main_grammar(engine).tokenize(sql)
    trusted = _trusted(tokens, sql, complete)
    kept = [token for token in tokens[:trusted] if token.token_type is not TokenType.HINT]
    fates = Literals(kept, sql, engine).fates()
    pieces: list[str] = []
    position = kept[0].start if kept else 0
    for index, token in enumerate(kept):
        start, fate = token.start, fates.get(index)
        if fate is not Fate.DROP and start >= position:  # sqlglot makes three tokens of 10L
            gap, written = sql[position:start], sql[start : token.end + 1]
            pieces.append(gap if gap == " " or not gap.strip() else _spacing(gap))
            is_plain = fate is None and (written.isidentifier() or len(written) == 1)
            pieces.append(written if is_plain else _text(token, written, fate or Fate.KEEP, engine, depth))
        position = max(position, token.end + 1)
    text = "".join(pieces)
    return text if complete and trusted == len(tokens) else f"{text} {CUT}".lstrip()


def _trusted(tokens: list[Token], sql: str, complete: bool) -> int:
    """How many tokens come before quotes may have paired up wrongly, which turns the inside of strings into words."""
    if not complete:
        return next((index for index, token in enumerate(tokens) if token.token_type in QUOTED), len(tokens))
    for index in [index for index, token in enumerate(tokens[:-1]) if token.token_type in STRINGS]:
        token, following = tokens[index], tokens[index + 1]
        if following.token_type in (TokenType.VAR, TokenType.NUMBER) and following.start == token.end + 1:
            return index
        if sql[token.end - 1] == "\\" != sql[token.end - 2] and len(token.text) > 1 and following.text[:1].isalnum():
            return index  # 'it\' is', in a dialect without such escapes
    return len(tokens)


def _spacing(gap: str) -> str:
    """The layout between two tokens, without the comments in it."""
    indent = gap[len(gap.rstrip()) :].rpartition("\n")[2]
    return f"\n{indent}" if "\n" in gap else " "


def _text(token: Token, written: str, fate: Fate, engine: Engine, depth: int) -> str:
    if fate is Fate.HIDE:
        if token.token_type is not TokenType.NUMBER:
            return f"'{HIDDEN}'"
        return "0." if written.endswith(".") else "0"  # as in FOR i IN 1..3
    if fate is Fate.PATH:
        return _path(token, written)
    if fate is Fate.SQL:
        return _requoted(_redact(token.text, engine, depth + 1) if depth < MAX_BODY_DEPTH else CUT, written)
    if token.token_type in STRINGS:
        return written
    has_comment = token.token_type not in QUOTED and " " in token.text and written.upper().split() != token.text.split()
    return token.text if has_comment and "{" not in token.text else describe(written)  # ORDER /* why */ BY


def _path(token: Token, written: str) -> str:
    path = describe(clean_path(token.text))
    if path == token.text:
        return written
    if token.token_type not in QUOTED:
        return path
    quote = written[-1] if written[-1] in "'\"`" else "'"
    return f"{quote}{path.replace(quote, '')}{quote}"


def _requoted(body: str, written: str) -> str:
    if written.startswith("$"):
        tag = written[: written.index("$", 1) + 1]
        return f"{tag} {body} {tag}"
    return "'{}'".format(body.replace("'", "''"))
