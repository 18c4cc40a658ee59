"""The way in: a session traces statements in order and remembers what they set."""

from .engines import engine_for
from .result import QueryTrace, Trace
from .schemas import SchemaLookup, Schemas


class Session:
    """`database` and `schema` qualify short names. Where names have two parts, `schema` is the first."""

    def __init__(
        self,
        dialect: str,
        schemas: SchemaLookup | None = None,
        *,
        database: str | None = None,
        schema: str | None = None,
    ) -> None:
        self.engine = engine_for(dialect)
        self.schemas = schemas or Schemas()
        self.database = database
        self.schema = schema

    def trace(self, sql: str) -> Trace:
        """One statement or a script. Bad SQL gives problems, never an exception."""
        raise NotImplementedError

    def trace_query(self, sql: str) -> QueryTrace:
        """The result of the last query in `sql`."""
        raise NotImplementedError


def trace(
    sql: str,
    dialect: str,
    schemas: SchemaLookup | None = None,
    *,
    database: str | None = None,
    schema: str | None = None,
) -> Trace:
    return Session(dialect, schemas, database=database, schema=schema).trace(sql)
