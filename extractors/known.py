"""What each of Airflow's operators does, read from its attributes. A provider is imported only by its own tasks."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from fieldline.errors import ConfigError
from fieldline.tasks.work import Load, Sql, Work

if TYPE_CHECKING:
    from fieldline.tasks.options import OperatorOptions


def is_sql(text: object) -> bool:
    """Some operators hold a placeholder until they run."""
    return isinstance(text, str) or (isinstance(text, list | tuple) and all(isinstance(part, str) for part in text))


def query(operator: Any) -> Work | None:
    if not is_sql(operator.sql):
        return None
    hook = operator.get_db_hook()
    return Sql(_as_sent(operator.sql, operator), hook.get_conn_id(), hook=hook)


def _hive(operator: Any) -> Work:
    variables = {str(name): str(value) for name, value in operator.hiveconfs.items()}
    return Sql(operator.hql, operator.hive_cli_conn_id, dialect="hive", schema=operator.schema, variables=variables)


def _spark(operator: Any) -> Work:
    return Sql(operator.sql, operator._conn_id, dialect="spark")


def _generic_transfer(operator: Any) -> Work:
    return Load(
        Sql(operator.sql, operator.source_conn_id, hook=operator.source_hook),
        operator.destination_table,
        Sql(operator.preoperator or "", operator.destination_conn_id, hook=operator.destination_hook),
        columns=operator.insert_args.get("target_fields") or (),
        processed=getattr(operator, "_rows_processor", None) is not None,
    )


def _s3_to_redshift(operator: Any) -> Work:
    hook = _hook_class("amazon.aws.hooks.redshift_sql", "RedshiftSQLHook")(redshift_conn_id=operator.redshift_conn_id)
    destination = Sql("", operator.redshift_conn_id, hook=hook)
    return Load([f"s3://{operator.s3_bucket}/{operator.s3_key}"], _dotted(operator.schema, operator.table), destination)


def _s3_to_sql(operator: Any) -> Work:
    # The operator passes its `schema` on, but `insert_rows` ignores it.
    destination = Sql("", operator.sql_conn_id, hook=operator.db_hook)
    return Load([f"s3://{operator.s3_bucket}/{operator.s3_key}"], operator.table, destination)


def _s3_to_mysql(operator: Any) -> Work | None:
    if "://" not in operator.s3_source_key:  # the bucket then stands in the AWS connection
        return None
    return Load([operator.s3_source_key], operator.mysql_table, Sql("", operator.mysql_conn_id))


def _stage_to_snowflake(operator: Any) -> Work:
    settings = {name: getattr(operator, name) for name in ("warehouse", "database", "role", "schema", "authenticator")}
    hook = operator.hook or _hook_class("snowflake.hooks.snowflake", "SnowflakeHook")(
        snowflake_conn_id=operator.snowflake_conn_id, **settings
    )
    planned = f"COPY INTO {_dotted(operator.schema, operator.table)} FROM @{operator.stage}/{operator.prefix or ''}"
    return Sql(operator._sql or planned, operator.snowflake_conn_id, hook=hook)


def _copy_into_databricks(operator: Any) -> Work:
    destination = Sql("", operator.databricks_conn_id, hook=operator._get_hook())
    return Load([operator.file_location], operator.table_name, destination)


KNOWN: dict[str, Callable[[Any], Work | None]] = {
    "SQLExecuteQueryOperator": query,
    "_SQLDecoratedOperator": query,  # @task.sql
    "DatabricksSqlOperator": query,
    "DuckDBExecuteQueryOperator": query,
    "ExasolOperator": query,
    "PgVectorIngestOperator": query,
    "SnowflakeSqlApiOperator": query,
    "TeradataOperator": query,
    "YDBExecuteQueryOperator": query,
    "HiveOperator": _hive,
    "SparkSqlOperator": _spark,
    "GenericTransfer": _generic_transfer,
    "S3ToRedshiftOperator": _s3_to_redshift,
    "S3ToSqlOperator": _s3_to_sql,
    "S3ToMySqlOperator": _s3_to_mysql,
    "CopyFromExternalStageToSnowflakeOperator": _stage_to_snowflake,
    "DatabricksCopyIntoOperator": _copy_into_databricks,
    "DatabricksCopyIntoAssetOperator": _copy_into_databricks,
}


def work_of(operator: Any, listed: Mapping[str, "OperatorOptions"]) -> Work | None:
    """None while the operator does not know its SQL."""
    for kind in type(operator).__mro__:
        options = listed.get(kind.__name__)
        if options and options.model_fields_set:
            return _as_listed(operator, options)
        if kind.__name__ in KNOWN:
            return KNOWN[kind.__name__](operator)
    return _as_listed(operator, None)


def _as_listed(operator: Any, options: "OperatorOptions | None") -> Work | None:
    def attribute(option: str, default: str | None = None) -> Any:
        name = getattr(options, option, None) or default
        if name and not hasattr(operator, name):
            raise ConfigError(
                f"{type(operator).__name__} has no attribute {name!r}. "
                "Name the right one under `extractors.operators` in the config."
            )
        return name and getattr(operator, name)

    text, conn_id = attribute("sql", "sql"), attribute("conn_id", "conn_id")
    if not is_sql(text):
        return None
    hook = operator.get_db_hook() if hasattr(operator, "get_db_hook") else None
    return Sql(
        _as_sent(text, operator),
        conn_id,
        hook=hook if hook is not None and hook.get_conn_id() == conn_id else None,
        dialect=options.dialect if options else None,
        database=attribute("database"),
        schema=attribute("default_schema"),
    )


def _as_sent(text: str | Sequence[str], operator: Any) -> str | Sequence[str]:
    """Beside parameters, drivers want a percent sign doubled."""
    if not getattr(operator, "parameters", None):
        return text
    return [part.replace("%%", "%") for part in ([text] if isinstance(text, str) else text)]


def _hook_class(module: str, name: str) -> Any:
    return getattr(import_module(f"airflow.providers.{module}"), name)


def _dotted(*parts: str | None) -> str:
    return ".".join(filter(None, parts))
