"""Reads straight from the driver, for the few queries on which SQLAlchemy's own work would be most of the cost."""

from collections.abc import Collection, Sequence
from typing import Any

import msgspec
from sqlalchemy import Column, Connection, Table


def fetch(connection: Connection, query: str, parameters: Sequence[object]) -> list[Any]:
    """Each `?` in the query stands for a parameter."""
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "sqlite":
        return list(driver.execute(query, parameters))
    return list(driver.execute(query.replace("?", "%s"), parameters, binary=True).fetchall())


def fetch_by_id(connection: Connection, columns: str, key: Column[int], ids: Collection[int]) -> list[Any]:
    """The ids go as one parameter, so that the query is the same for any number of them."""
    table, listed = key.table.name, msgspec.json.encode(sorted(ids)).decode()
    if connection.dialect.name == "sqlite":
        query = f"SELECT {columns} FROM (SELECT value FROM json_each(?)) CROSS JOIN {table} ON {key.name} = value"
        return fetch(connection, query, [listed])
    query = f"SELECT {columns} FROM {table} WHERE {key.name} = ANY(CAST(? AS bigint[]))"
    return fetch(connection, query, [f"{{{listed[1:-1]}}}"])


def look_up(dialect: str, table: Table, alias: str, condition: str) -> str:
    """A join that probes an index for each row. A planner cannot tell how far a walk goes, and may scan the table."""
    if dialect == "sqlite":
        return f"CROSS JOIN {table.name} {alias} ON {condition}"
    return f"CROSS JOIN LATERAL (SELECT * FROM {table.name} {alias} WHERE {condition} OFFSET 0) {alias}"
