"""Reads straight from the driver, for the few queries on which SQLAlchemy's own work would be most of the cost."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection


def fetch(connection: Connection, query: str, parameters: Sequence[object]) -> list[Any]:
    """Each `?` in the query stands for a parameter."""
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "sqlite":
        return list(driver.execute(query, parameters))
    return list(driver.execute(query.replace("?", "%s"), parameters, binary=True).fetchall())


def among(connection: Connection, column: str, ids: Collection[int]) -> tuple[str, str]:
    """A condition and its one parameter, so that the query is the same for any number of ids."""
    listed = ",".join(map(str, ids))
    if connection.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each(?))", f"[{listed}]"
    return f"{column} = ANY(CAST(? AS bigint[]))", f"{{{listed}}}"
