"""SQL as results show it: redacted, and short."""

from collections.abc import Iterable
from itertools import islice

from sqlglot import ErrorLevel, exp

from .reading.quiet import Quiet
from .redact import redact
from .relations import Value

MAX_EXPRESSION_LENGTH = 400
MAX_EXPRESSION_NODES = 400


def expressions_text(values: Iterable[Value], dialect: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    for value in values:
        if value.node is not None and value.name not in texts:
            text = redact(_print(value.node, dialect), dialect)
            texts[value.name] = text if len(text) <= MAX_EXPRESSION_LENGTH else f"{text[: MAX_EXPRESSION_LENGTH - 1]}…"
    return texts


def statements_text(groups: Iterable[Iterable[str]], dialect: str) -> str:
    texts = dict.fromkeys(text for group in groups for text in group)
    return redact("\n;\n".join(texts), dialect).replace("\n;\n", ";\n")


def type_text(kind: str | exp.DataType, dialect: str) -> str:
    if isinstance(kind, str):
        return kind
    return redact(_print(kind, dialect), dialect).lower()


def _print(node: exp.Expr, dialect: str) -> str:
    if next(islice(node.walk(), MAX_EXPRESSION_NODES, None), None):
        return f"{node.key.upper()}(…)"
    try:
        with Quiet():
            return node.sql(dialect, comments=False, unsupported_level=ErrorLevel.IGNORE)
    except Exception:  # sqlglot cannot print all that it can parse
        return f"{node.key.upper()}(…)"
