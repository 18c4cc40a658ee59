"""The SQL that each type of connection and source speaks."""

_DIALECTS = {  # by the first word of the type
    "bigquery": "bigquery",
    "ch": "clickhouse",
    "chyt": "clickhouse",
    "clickhouse": "clickhouse",
    "gp": "postgres",
    "greenplum": "postgres",
    "mssql": "tsql",
    "mysql": "mysql",
    "oracle": "oracle",
    "pg": "postgres",
    "postgres": "postgres",
    "snowflake": "snowflake",
    "starrocks": "mysql",
    "trino": "trino",
}


def dialect_of(type: str) -> str | None:
    """Takes a connection's type, such as `postgres`, or a source's, such as `PG_SUBSELECT`."""
    return _DIALECTS.get(type.lower().partition("_")[0])
