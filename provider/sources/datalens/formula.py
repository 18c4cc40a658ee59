"""DataLens's formula language: a lexer, and the fields that a formula reads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from ...model import EdgeKind, stronger

MAX_LENGTH = 1_000_000

_TOKEN = re.compile(
    r"""
      (?P<space>   \s+ | --[^\n]* | /\*.*?\*/ )
    | (?P<field>   \[[^\[\]{}]+\] )
    | (?P<string>  '(?:\\'|[^'])*' | "(?:\\"|[^"])*" )
    | (?P<literal> \#{1,2}[0-9][-0-9Tt :]*\#{1,2} | (?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)? )
    | (?P<word>    (?i:BEFORE\ +FILTER\ +BY|IGNORE\ +DIMENSIONS|ORDER\ +BY)(?![A-Za-z0-9_]) | [A-Za-z_][A-Za-z0-9_]* )
    | (?P<symbol>  <> | [<>!]= | /(?!\*) | [-+^*%=<>(),] )
    """,
    re.VERBOSE | re.DOTALL,
)

_AGGREGATES = frozenset(
    """ALL_CONCAT ANY ARG_MAX ARG_MIN ATTR AVG AVG_IF COUNT COUNT_IF COUNTD COUNTD_APPROX COUNTD_IF DB_CALL_AGG_FLOAT
    DB_CALL_AGG_INT DB_CALL_AGG_STRING MAVG MAX MCOUNT MEDIAN MIN MMAX MMIN MSUM QUANTILE QUANTILE_APPROX RAVG RCOUNT
    RMAX RMIN RSUM STDEV STDEVP SUM SUM_IF TOP_CONCAT VAR VARP""".split()  # noqa: SIM905
)
_CONDITIONS = {"AVG_IF": 1, "COUNT_IF": 0, "COUNTD_IF": 1, "SUM_IF": 1, "IIF": 0}  # which argument is one
_RANKS = frozenset({"RANK", "RANK_DENSE", "RANK_PERCENTILE", "RANK_UNIQUE"})
_LOOKUPS = frozenset({"AGO", "AT_DATE"})
_GROUPINGS = frozenset({"WITHIN", "AMONG", "ORDER BY", "FIXED", "INCLUDE", "EXCLUDE", "IGNORE DIMENSIONS"})
_IGNORED_FILTERS = "BEFORE FILTER BY"
_CLAUSES = _GROUPINGS | {_IGNORED_FILTERS, "TOTAL"}
_BRANCHES = frozenset({"THEN", "ELSE", "ELSEIF", "WHEN"})
_KEYWORDS = _CLAUSES | _BRANCHES | {"IF", "CASE", "END", "AND", "OR", "NOT", "IN", "IS", "LIKE", "BETWEEN"}
_KEYWORDS |= {"ASC", "DESC", "TRUE", "FALSE", "NULL"}


class FormulaError(ValueError):
    """Says where, and never quotes the formula."""


class Token(NamedTuple):
    kind: str  # a group of `_TOKEN`
    text: str


class Formula(Struct, frozen=True, omit_defaults=True):
    text: str = ""  # without literals or comments
    references: tuple[tuple[str, EdgeKind], ...] = ()
    fault: str = ""  # why it could not be read


def tokens(formula: str) -> Iterator[Token]:
    """Every character is in exactly one token."""
    position = 0
    while position < len(formula):
        match = _TOKEN.match(formula, position)
        if not match:
            raise FormulaError(f"it has a stray character or an open quote at position {position + 1}")
        yield Token(str(match.lastgroup), match[0])
        position = match.end()


@lru_cache(maxsize=4096)  # charts are often copies of each other
def read_formula(formula: str) -> Formula:
    try:
        if len(formula) > MAX_LENGTH:
            raise FormulaError(f"it is longer than {MAX_LENGTH:,} characters")
        lexed = list(tokens(formula))
        return Formula(_redacted(lexed), _references([token for token in lexed if token.kind != "space"]))
    except FormulaError as error:
        return Formula(fault=str(error))


def _redacted(lexed: list[Token]) -> str:
    parts: list[str] = []
    for kind, text in lexed:
        if kind != "space":
            parts.append({"string": "'?'", "literal": "?"}.get(kind, text))
        elif parts and parts[-1] != " ":
            parts.append(" ")
    return "".join(parts).rstrip()


@dataclass(slots=True)
class _Group:
    """An open parenthesis, or an IF or CASE block."""

    outer: EdgeKind | None  # None where a field carries nothing
    function: str = ""
    commas: int = 0  # in all
    argument: int = 0
    clause: str = ""
    is_block: bool = False

    def kind(self) -> EdgeKind | None:
        if self.outer is None or self.clause == _IGNORED_FILTERS:
            return None
        return stronger(self.outer, self._own_kind())

    def _own_kind(self) -> EdgeKind:
        function, argument = self.function, self.argument
        if self.is_block:
            return EdgeKind.TRANSFORMATION if self.clause in ("THEN", "ELSE") else EdgeKind.CONDITIONAL
        if self.clause in _GROUPINGS or function in _RANKS or (function in _LOOKUPS and argument):
            return EdgeKind.WINDOW
        if function in ("IF", "CASE"):  # IF(test, value, ..., else) and CASE(subject, match, value, ..., else)
            tests = argument % 2 == 0 if function == "IF" else argument % 2 == 1 or not argument
            if tests and argument < self.commas:
                return EdgeKind.CONDITIONAL
        if _CONDITIONS.get(function) == argument:
            return EdgeKind.CONDITIONAL
        return EdgeKind.AGGREGATION if function in _AGGREGATES else EdgeKind.IDENTITY


def _references(lexed: list[Token]) -> tuple[tuple[str, EdgeKind], ...]:
    words = [" ".join(text.upper().split()) if kind in ("word", "symbol") else "" for kind, text in lexed]
    commas = _commas(words)
    is_copy = sum(word not in ("(", ")") for word in words) == 1
    groups = [_Group(EdgeKind.IDENTITY if is_copy else EdgeKind.TRANSFORMATION)]
    found: dict[tuple[str, EdgeKind], None] = {}
    for index, ((kind, text), word) in enumerate(zip(lexed, words, strict=True)):
        group = groups[-1]
        if kind == "field":
            if edge_kind := group.kind():
                found[text[1:-1], edge_kind] = None
        elif word == "(":
            groups.append(_Group(group.kind(), words[index - 1] if index else "", commas[index]))
        elif word in ("IF", "CASE") and not commas.get(index + 1):  # a block, though it may start with "("
            groups.append(_Group(group.kind(), is_block=True))
        elif word in (")", "END"):
            if group.is_block != (word == "END"):
                raise FormulaError("an IF or CASE does not match its END")
            groups.pop()
        elif word == ",":
            group.argument += 1
        elif word in (_BRANCHES if group.is_block else _CLAUSES):
            group.clause = word
        elif kind == "word" and word not in _KEYWORDS and index + 1 not in commas:
            raise FormulaError("it has a word that is no keyword, function or [field]")
    if len(groups) > 1:
        raise FormulaError("an IF or CASE does not match its END")
    return tuple(found)


def _commas(words: list[str]) -> dict[int, int]:
    """For the position of each opening parenthesis, the commas directly inside it."""
    counts: dict[int, int] = {}
    opened = []
    for index, word in enumerate(words):
        if word == "(":
            opened.append(index)
            counts[index] = 0
        elif word in (",", ")") and not opened:
            raise FormulaError("its parentheses do not match")
        elif word == ",":
            counts[opened[-1]] += 1
        elif word == ")":
            opened.pop()
    if opened:
        raise FormulaError("its parentheses do not match")
    return counts
