"""Column lineage of SQL. Nothing here imports Airflow or knows of the store."""

from .redact import redact
from .schemas import SchemaLookup, Schemas, TableSchema
from .session import Session, trace

__all__ = ["SchemaLookup", "Schemas", "Session", "TableSchema", "redact", "trace"]
