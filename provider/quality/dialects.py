"""What differs between engines when rules run, as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

Rewrite = Callable[[exp.Expr], exp.Expr]


def call(name: str, *arguments: exp.Expr) -> exp.Expr:
    """A function under the engine's own name, which sqlglot leaves as it is."""
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def _collated(collation: str, quoted: bool = False) -> Rewrite:
    return lambda text: exp.Collate(this=text.copy(), expression=exp.to_identifier(collation, quoted))


def _uncollated(text: exp.Expr) -> exp.Expr:
    return call("COLLATE", text, exp.Literal.string(""))


def _mysql_bytes(text: exp.Expr) -> exp.Expr:
    """Its usual collations ignore letter case and trailing spaces, and the column may be in any character set."""
    unicode = exp.Cast(this=text.copy(), to=exp.DataType(this=exp.DType.CHARACTER_SET, kind=exp.var("utf8mb4")))
    return exp.Cast(this=unicode, to=exp.DataType(this=exp.DType.BINARY))


def _regexp_like(text: exp.Expr, pattern: str) -> exp.Expr:
    return exp.RegexpLike(this=text, expression=exp.Literal.string(pattern))


def _function(name: str) -> Callable[[exp.Expr, str], exp.Expr]:
    return lambda text, pattern: call(name, text, exp.Literal.string(pattern))


def _mysql_matches(text: exp.Expr, pattern: str) -> exp.Expr:
    return call("REGEXP_INSTR", text, exp.Literal.string(f"(?-i){pattern}")) > 0


def _snowflake_matches(text: exp.Expr, pattern: str) -> exp.Expr:
    """Its REGEXP_LIKE must match the whole value, and its regular expressions may refuse a collated one."""
    return call("REGEXP_INSTR", _uncollated(text), exp.Literal.string(pattern)) > 0


def _tuple(columns: Sequence[exp.Expr]) -> exp.Expr:
    return exp.Tuple(expressions=[column.copy() for column in columns])


@dataclass(frozen=True)
class Traits:
    exact: Rewrite = lambda text: text.copy()  # text that compares byte by byte, which also sorts much faster
    matches: Callable[[exp.Expr, str], exp.Expr] = _regexp_like
    one_key: Callable[[Sequence[exp.Expr]], exp.Expr] | None = None  # several columns as one value for DISTINCT
    filters_aggregates: bool = False
    nan_is_greatest: bool = False  # elsewhere NaN fails every comparison, or does not exist
    prunes_functions: bool = False  # whether a function of a partition key still skips partitions
    instants_by_epoch: bool = False  # it reads no offset in a timestamp
    before: Sequence[str] = ()  # statements that limit the query's time, in `seconds` or `milliseconds`


_SPARK = Traits(
    one_key=lambda columns: call("STRUCT", *columns),
    nan_is_greatest=True,
    prunes_functions=True,
    before=["SET spark.sql.thriftServer.queryTimeout={seconds}"],
)
_TRINO = Traits(
    one_key=lambda columns: call("ROW", *columns),
    prunes_functions=True,
    before=["SET SESSION query_max_run_time = '{seconds}s'"],
)
TRAITS = {
    "athena": Traits(one_key=_TRINO.one_key, prunes_functions=True),
    "bigquery": Traits(
        _uncollated, one_key=lambda columns: call("TO_JSON_STRING", call("STRUCT", *columns)), prunes_functions=True
    ),
    "clickhouse": Traits(matches=_function("match"), one_key=_tuple, prunes_functions=True, instants_by_epoch=True),
    "databricks": replace(_SPARK, before=["SET STATEMENT_TIMEOUT = {seconds}"]),
    "duckdb": Traits(_collated("C", True), one_key=_tuple, filters_aggregates=True, nan_is_greatest=True),
    "hive": replace(_SPARK, before=["SET hive.query.timeout.seconds={seconds}"]),
    "mysql": Traits(
        _mysql_bytes,
        _mysql_matches,
        one_key=lambda columns: call("JSON_ARRAY", *(call("HEX", call("CONCAT", each)) for each in columns)),
        instants_by_epoch=True,
        # MariaDB runs the first comment and MySQL the second.
        before=[
            "SET SESSION TRANSACTION READ ONLY",
            "SET /*M! max_statement_time = {seconds}, */ /*!50708 max_execution_time = {milliseconds}, */ @unused = 1",
        ],
    ),
    "oracle": Traits(nan_is_greatest=True),
    "postgres": Traits(
        _collated("C", True),
        one_key=_tuple,
        filters_aggregates=True,
        nan_is_greatest=True,
        # Local to the transaction, so a pooler hands neither on to the next client.
        before=["SET TRANSACTION READ ONLY", "SET LOCAL statement_timeout = {milliseconds}"],
    ),
    "presto": _TRINO,
    "redshift": Traits(nan_is_greatest=True, before=["SET statement_timeout TO {milliseconds}"]),
    "snowflake": Traits(
        _uncollated,
        _snowflake_matches,
        one_key=lambda columns: call("ARRAY_CONSTRUCT", *columns),
        nan_is_greatest=True,
        prunes_functions=True,
        before=["ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = {seconds}"],
    ),
    "spark": _SPARK,
    "sqlite": Traits(
        _collated("BINARY"),
        one_key=lambda columns: call("JSON_ARRAY", *(call("QUOTE", column) for column in columns)),
        before=["PRAGMA query_only = ON"],
    ),
    "trino": _TRINO,
    "tsql": Traits(_collated("Latin1_General_BIN2")),
}
