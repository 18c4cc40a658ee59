"""What differs between engines, as data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from ..errors import ConfigError, suggestion

Fold = Callable[[str], str]
as_written: Fold = str


class Aliases(Enum):
    """Where a select list's aliases rank when a bare name is looked up."""

    LAST = auto()  # not visible; tried only so that a name nothing else explains is not lost
    AFTER_COLUMNS = auto()
    AFTER_KNOWN_COLUMNS = auto()  # ahead of a table whose columns are unknown
    FIRST = auto()


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, slots=True, eq=False)
class Engine:
    """An engine's rules for names. A key is a name folded so that two spellings of one object are equal."""

    dialect: str
    name_parts: int = 3  # 2 for schema.table, 3 for database.schema.table
    default_schema: str | None = None
    unquoted: Fold = as_written  # what the engine does to a name that is not quoted
    table_key: Fold = str.lower  # from the catalog's spelling to the key
    column_key: Fold = str.lower

    grammars: tuple[str, ...] = ()  # sqlglot dialects to try in order, where its own is not enough
    lateral_aliases: Aliases = Aliases.LAST  # in the select list and WHERE
    grouped_aliases: Aliases = Aliases.AFTER_KNOWN_COLUMNS  # in GROUP BY, HAVING and QUALIFY
    pseudo_columns: frozenset[str] = frozenset()
    unnamed_column: str = "_col{index}"  # may use {index} from 0, {position} from 1 or {count} of unnamed ones
    values_column: str = "column{position}"
    paths_in_from: bool = False  # FROM t, t.items unnests a column
    names_after_function: bool = False  # SELECT max(x) makes a column called max
    dotted_fields: bool = False  # a.b may be field b of column a
    row_values: bool = False  # a table's alias is a value too: the whole row
    quoted_patterns: bool = False  # a quoted name in the select list may be a regular expression
    implicit_lateral: bool = False  # a subquery in FROM sees the tables to its left
    implicit_recursion: bool = False  # a CTE sees itself without the word RECURSIVE
    intersect_binds_tighter: bool = True
    using_columns_first: bool = True  # the order of * after JOIN ... USING
    unnest_spreads_structs: bool = False  # into one column for each field
    unnest_alias_is_value: bool = False  # and the fields of a struct can go by their bare names
    in_takes_table: bool = False  # x IN t
    files_as_tables: bool = False  # FROM "data.csv"
    dollar_columns: bool = False  # $1 is the first column
    method_calls: bool = False  # a.f() may call f on column a
    columns_repeat_expression: bool = False  # f(COLUMNS(...)) makes one column for each
    generators: bool = False  # SELECT explode(x) may make several columns
    pivot_string: str = "{}"  # how a string in PIVOT ... IN names its column
    pivot_aggregate_first: bool = False  # total_card rather than card_total
    pivot_names_lone_aggregate: bool = True
    unpivot_values_first: bool = False
    short_inserts: bool = False  # an INSERT may fill only the first columns
    assigns_in_order: bool = False  # in UPDATE, a later assignment sees an earlier one
    use_sets_database: bool = False  # what USE with one name means
    schema_may_be_database: bool = False  # a.t may mean t in the default schema of database a
    temporaries_in_schema: bool = False  # a temporary table answers to schema.table too
    partition_columns: bool = False  # PARTITION (...) names columns, which come last
    inserts_skip_automatic: bool = False  # identity and computed columns take no value
    target_may_be_aliased: bool = False  # UPDATE t ... FROM t AS x is about one table
    as_table_copies_shape: bool = False  # CREATE TABLE a AS b copies no rows
    definitions_match_by_name: bool = False  # CREATE TABLE t (b int) SELECT a, b
    select_into_creates: bool = False  # and does not just fill variables
    exchanges_by_position: bool = False
    definitions_commit: bool = False
    implicit_transactions: bool = False  # one is always open
    optional_semicolons: bool = False
    batch_separator: str = ""
    client_commands: frozenset[str] = frozenset()  # they end with their line
    declare_sections: bool = False  # DECLARE a int; b int; BEGIN
    rename_keeps_schema: bool = True  # ALTER TABLE a.t RENAME TO u makes a.u
    table_variables: bool = False  # @t may be a table


_AFTER = Aliases.AFTER_COLUMNS
_HIVE_PSEUDO = word_set("input__file__name block__offset__inside__file row__id grouping__id current_user _metadata")
_TRINO_PSEUDO = word_set("$path $bucket $partition $file_size $file_modified_time current_catalog current_schema")
_POSTGRES = Engine(
    "postgres",
    default_schema="public",
    unquoted=str.lower,
    table_key=as_written,
    column_key=as_written,
    pseudo_columns=word_set("ctid xmin xmax cmin cmax tableoid oid user current_role current_schema found sqlerrm"),
    names_after_function=True,
    row_values=True,
    short_inserts=True,
    declare_sections=True,
    select_into_creates=True,
)
_SPARK = Engine(
    "spark",
    2,
    "default",
    grammars=("spark", "databricks"),
    lateral_aliases=_AFTER,
    pseudo_columns=_HIVE_PSEUDO,
    unnamed_column="_c{index}",
    dotted_fields=True,
    quoted_patterns=True,
    pivot_names_lone_aggregate=False,
    values_column="col{position}",
    generators=True,
    partition_columns=True,
    temporaries_in_schema=True,
)
_TRINO = Engine("trino", pseudo_columns=_TRINO_PSEUDO, dotted_fields=True, unnest_spreads_structs=True)

_ENGINES = {
    engine.dialect: engine
    for engine in (
        replace(_TRINO, dialect="athena", default_schema="default", grammars=("trino", "hive")),
        Engine(
            "bigquery",
            table_key=as_written,
            grouped_aliases=Aliases.FIRST,
            pseudo_columns=word_set("_partitiontime _partitiondate _table_suffix _file_name"),
            unnamed_column="f{count}_",
            paths_in_from=True,
            unnest_alias_is_value=True,
            pivot_aggregate_first=True,
            unpivot_values_first=True,
            dotted_fields=True,
            row_values=True,
        ),
        Engine(
            "clickhouse",
            2,
            "default",
            table_key=as_written,
            column_key=as_written,
            lateral_aliases=Aliases.FIRST,
            grouped_aliases=Aliases.FIRST,
            pseudo_columns=word_set("_part _partition_id _table _file _path _topic _offset _partition _timestamp _key"),
            dotted_fields=True,
            as_table_copies_shape=True,
            rename_keeps_schema=False,
            using_columns_first=False,
            in_takes_table=True,
        ),
        replace(_SPARK, dialect="databricks", name_parts=3, grammars=()),
        Engine(
            "duckdb",
            default_schema="main",
            lateral_aliases=_AFTER,
            pseudo_columns=word_set("rowid user current_schema current_catalog"),
            dotted_fields=True,
            row_values=True,
            implicit_lateral=True,
            files_as_tables=True,
            values_column="col{index}",
            columns_repeat_expression=True,
            method_calls=True,
            schema_may_be_database=True,
        ),
        replace(_SPARK, dialect="hive", grammars=("hive", "spark"), lateral_aliases=Aliases.LAST),
        Engine(
            "mysql",
            2,
            table_key=as_written,
            pseudo_columns=word_set("_rowid utc_timestamp utc_date utc_time"),
            assigns_in_order=True,
            definitions_match_by_name=True,
            definitions_commit=True,
            batch_separator="DELIMITER",
            rename_keeps_schema=False,
            temporaries_in_schema=True,
        ),
        Engine(
            "oracle",
            unquoted=str.upper,
            table_key=as_written,
            column_key=as_written,
            pseudo_columns=word_set(
                "rownum rowid level ora_rowscn connect_by_isleaf connect_by_iscycle user uid sysdate systimestamp "
                "sessiontimezone dbtimezone sqlerrm sqlcode"
            ),
            implicit_recursion=True,
            intersect_binds_tighter=False,
            pivot_string="'{}'",
            implicit_transactions=True,
            definitions_commit=True,
            exchanges_by_position=True,
            batch_separator="/",
            client_commands=word_set("SET PROMPT SPOOL WHENEVER REM DEFINE COLUMN SHOW"),
            declare_sections=True,
        ),
        _POSTGRES,
        replace(_TRINO, dialect="presto", grammars=("presto", "trino")),
        replace(
            _POSTGRES,
            dialect="redshift",
            unquoted=as_written,
            table_key=str.lower,
            column_key=str.lower,
            grammars=("redshift", "postgres"),
            lateral_aliases=_AFTER,
            pseudo_columns=word_set("sysdate user current_user_id current_schema $path $size"),
            dotted_fields=True,
            row_values=False,
            paths_in_from=True,
        ),
        Engine(
            "snowflake",
            default_schema="PUBLIC",
            unquoted=str.upper,
            table_key=as_written,
            column_key=as_written,
            lateral_aliases=_AFTER,
            pseudo_columns=word_set(
                "level sqlrowcount sqlerrm sqlcode metadata$filename metadata$file_row_number metadata$action "
                "metadata$isupdate metadata$row_id metadata$file_last_modified metadata$start_scan_time"
            ),
            implicit_recursion=True,
            dollar_columns=True,
            definitions_commit=True,
            declare_sections=True,
            pivot_string="'{}'",
            use_sets_database=True,
            temporaries_in_schema=True,
        ),
        _SPARK,
        Engine(
            "sqlite",
            2,
            "main",
            pseudo_columns=word_set("rowid oid _rowid_"),
            implicit_recursion=True,
            intersect_binds_tighter=False,
            using_columns_first=False,
            in_takes_table=True,
        ),
        _TRINO,
        Engine(
            "tsql",
            default_schema="dbo",
            pseudo_columns=word_set("$action $identity system_user session_user user"),
            implicit_recursion=True,
            use_sets_database=True,
            optional_semicolons=True,
            table_variables=True,
            inserts_skip_automatic=True,
            target_may_be_aliased=True,
            select_into_creates=True,
            batch_separator="GO",
            unpivot_values_first=True,
            method_calls=True,
        ),
    )
}
_OTHER_NAMES = {"mariadb": "mysql", "mssql": "tsql", "postgresql": "postgres", "sqlserver": "tsql"}


def engine_for(dialect: str) -> Engine:
    name = dialect.strip().lower()
    try:
        return _ENGINES[_OTHER_NAMES.get(name, name)]
    except KeyError:
        raise ConfigError(f"Unknown SQL dialect {dialect!r}. {suggestion(name, _ENGINES)}") from None
