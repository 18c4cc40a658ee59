"""Where each engine keeps its catalog. The SQL is in `queries/`, one file an engine, under `-- name:` headings.

    tables            schema, table, kind, comment, owner, location
    columns           schema, table, column, type, comment; in the order of each table's columns
    views             schema, table, SQL
    partition_keys    schema, table, column; in order
    partition_values  schema, table, text

`{database}` is a quoted name and `{database_text}` a string; `{only}` is a condition on the schema and the table.
Types come from the catalog column that the engine's Airflow provider reads, so both spell them alike.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Literal


@dataclass(frozen=True)
class Catalog:
    file: str
    schema_column: str = "table_schema"  # these two as the `columns` query calls them
    table_column: str = "table_name"
    narrows_to: Literal["schema", "table"] | None = None  # how to ask again when one object fails the whole query
    keeps_case: bool = True  # False where the catalog holds every name in lower case

    @cached_property
    def queries(self) -> dict[str, str]:
        text = (files(__package__) / "queries" / f"{self.file}.sql").read_text(encoding="utf-8")
        sections = (section.partition("\n") for section in text.split("-- name: ")[1:])
        return {name: sql.strip().removesuffix(";") for name, _, sql in sections}

    @property
    def spans_databases(self) -> bool:
        return "{database" in self.queries["columns"]


STANDARD = Catalog("information_schema")
CATALOGS = {
    "duckdb": Catalog("duckdb", "schema_name"),
    "postgres": Catalog("postgres", "n.nspname", "c.relname"),
    "sqlite": Catalog("sqlite", "'main'", "m.name", narrows_to="table"),
}
