"""What differs between engines, as data."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import ConfigError, suggestion

Fold = Callable[[str], str]
as_written: Fold = str


@dataclass(frozen=True, slots=True)
class Engine:
    """An engine's naming rules. A key is a name folded so that two spellings of one object are equal."""

    dialect: str
    name_parts: int = 3  # 2 for schema.table, 3 for database.schema.table
    default_schema: str | None = None
    unquoted: Fold = as_written  # what the engine does to a name that is not quoted
    table_key: Fold = str.lower  # from the catalog's spelling to the key
    column_key: Fold = str.lower


_ENGINES = {
    engine.dialect: engine
    for engine in (
        Engine("athena", default_schema="default"),
        Engine("bigquery", table_key=as_written),
        Engine("clickhouse", 2, "default", table_key=as_written, column_key=as_written),
        Engine("databricks", default_schema="default"),
        Engine("duckdb", default_schema="main"),
        Engine("hive", 2, "default"),
        Engine("mysql", 2, table_key=as_written),
        Engine("oracle", unquoted=str.upper, table_key=as_written, column_key=as_written),
        Engine("postgres", 3, "public", unquoted=str.lower, table_key=as_written, column_key=as_written),
        Engine("presto"),
        Engine("redshift", default_schema="public"),
        Engine("snowflake", 3, "PUBLIC", unquoted=str.upper, table_key=as_written, column_key=as_written),
        Engine("spark", 2, "default"),
        Engine("sqlite", 2, "main"),
        Engine("trino"),
        Engine("tsql", default_schema="dbo"),
    )
}
_OTHER_NAMES = {"mariadb": "mysql", "mssql": "tsql", "postgresql": "postgres", "sqlserver": "tsql"}


def engine_for(dialect: str) -> Engine:
    name = dialect.strip().lower()
    try:
        return _ENGINES[_OTHER_NAMES.get(name, name)]
    except KeyError:
        raise ConfigError(f"Unknown SQL dialect {dialect!r}. {suggestion(name, _ENGINES)}") from None
