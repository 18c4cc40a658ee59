"""A shape is a redacted statement, and the part that it plays in a session."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from sqlglot import TokenType

from ...sql.engines import Engine
from ...sql.reading.grammar import main_grammar


class Role(Enum):
    WORK = auto()  # goes to the tracer
    NOTHING = auto()  # cannot make lineage, such as a plain SELECT
    SEVERAL = auto()
    BEGIN = auto()
    COMMIT = auto()
    ROLLBACK = auto()
    SAVEPOINT = auto()
    RELEASE = auto()
    ROLLBACK_TO = auto()
    PREPARE = auto()
    EXECUTE = auto()
    DISCARD = auto()


@dataclass(frozen=True, eq=False)
class Shape:
    sql: str
    role: Role
    name: str = ""  # of a savepoint or prepared statement; "chain" after COMMIT AND CHAIN
    parts: tuple["Shape", ...] = ()

    @cached_property
    def lower(self) -> str:
        return self.sql.lower()

    @cached_property
    def verb(self) -> str:
        return "".join(_WORD.findall(self.lower[:40])[:1])

    @cached_property
    def ends_with_transaction(self) -> bool:
        """Whether the setting or temporary table that it makes does."""
        return bool(re.search(r"^set\s+local\b|\bon\s+commit\s+drop\b|\bset_config\b.*\btrue\s*\)", self.lower))


NOTHING = Shape("", Role.NOTHING)
# Here one message may hold several statements, and an error aborts the transaction.
POSTGRES_FAMILY = ("postgres", "redshift")

_WORD = re.compile(r"\w+")
_NAME = r'(?P<name>"[^"]+"|[\w$]+)'
_NOISE = r"(?:\s+(?:work|transaction))?"
_END = rf"{_NOISE}(?:\s+and\s+(?:no\s+chain|(?P<name>chain)))?$"
_ROLES = [
    (role, re.compile(pattern, re.IGNORECASE | re.DOTALL))
    for role, pattern in (
        (Role.BEGIN, r"(?:begin|start\s+transaction)(?:\s+(?:work|transaction|isolation|read|name|not|defer)[^;]*)?$"),
        (Role.COMMIT, rf"(?:commit|end){_END}"),
        (Role.ROLLBACK, rf"(?:rollback|abort){_END}"),
        (Role.ROLLBACK, r"prepare\s+transaction\s+'"),  # whether it commits is decided under a name that is redacted
        (Role.NOTHING, r"(?:commit|rollback)\s+prepared\b"),
        (Role.SAVEPOINT, rf"savepoint\s+{_NAME}$"),
        (Role.RELEASE, rf"release\s+(?:savepoint\s+)?{_NAME}$"),
        (Role.ROLLBACK_TO, rf"rollback{_NOISE}\s+to\s+(?:savepoint\s+)?{_NAME}$"),
        (Role.PREPARE, rf"prepare\s+{_NAME}.*?\b(?:as|from)\b\s*(?P<body>\w.*)"),
        (Role.EXECUTE, rf"execute\s+(?!immediate\b){_NAME}\s*(?:\(|using\b|$)"),
        (Role.DISCARD, r"discard\s+(?P<name>all|temp)"),
    )
]
_READING_VERBS = frozenset({"select", "with", "show", "values", "table", "fetch", "describe", "desc", "deallocate"})
_WRITING = re.compile(r";|\b(?:into|insert|update|delete|merge|search_path)\b")
_NO_LINEAGE = {
    # ClickHouse cuts the rows off an INSERT. The other two log the statements that a call or block runs.
    "clickhouse": re.compile(r"insert\b(?!.*\b(?:select|infile)\b)", re.DOTALL),
    "snowflake": re.compile(r"(?:call|execute|begin|declare)\b"),
    "bigquery": re.compile(r"(?:call|execute)\b[^;]*$"),
}

# A longer list of hidden values, or more rows of them, changes no lineage.
_VALUE = r"(?:-?0|'\?'|\$\d+|\?)"
_LONG_LIST = re.compile(rf"(\bin\s*\(\s*{_VALUE})(?:\s*,\s*{_VALUE})+(?=\s*\))", re.IGNORECASE)
_ROW = rf"\(\s*(?:{_VALUE}|null|true|false|default)(?:\s*,\s*(?:{_VALUE}|null|true|false|default))*+\s*\)"
_MANY_ROWS = re.compile(rf"(\bvalues\s*{_ROW})(?:\s*,\s*{_ROW})++", re.IGNORECASE)


def shortened(redacted: str, engine: Engine) -> str:
    sql = redacted.strip().rstrip("; \t\r\n")
    if "pivot" in sql.lower() or (engine.dollar_columns and "$" in sql):
        return sql
    return _MANY_ROWS.sub(r"\1", _LONG_LIST.sub(r"\1", sql))


def classify(sql: str, engine: Engine) -> Shape:
    """`sql` is redacted and shortened."""
    if ";" in sql and engine.dialect in POSTGRES_FAMILY and len(pieces := _split(sql, engine)) > 1:
        return Shape(sql, Role.SEVERAL, parts=tuple(classify(piece, engine) for piece in pieces))
    for role, pattern in _ROLES:
        if match := pattern.match(sql):
            name, body = match.groupdict().get("name") or "", match.groupdict().get("body")
            key = name.strip('"') if name.startswith('"') else name.lower()
            return Shape(sql, role, key, (classify(body, engine),) if body else ())
    shape = Shape(sql, Role.WORK)
    is_reading = shape.verb in _READING_VERBS and not _WRITING.search(shape.lower)
    no_lineage = _NO_LINEAGE.get(engine.dialect)
    return NOTHING if not sql or is_reading or (no_lineage and no_lineage.match(shape.lower)) else shape


def _split(sql: str, engine: Engine) -> list[str]:
    tokens, complete = main_grammar(engine).tokenize(sql)
    if not complete or any(token.text.upper() == "ATOMIC" for token in tokens):
        return [sql]
    pieces, start, depth = [], 0, 0
    for token in tokens:
        depth += (token.token_type is TokenType.L_PAREN) - (token.token_type is TokenType.R_PAREN)
        if token.token_type is TokenType.SEMICOLON and not depth:
            pieces.append(sql[start : token.start].strip())
            start = token.end + 1
    return [piece for piece in (*pieces, sql[start:].strip()) if piece]
