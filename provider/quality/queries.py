"""Runs a query within a time limit that the warehouse enforces, and reports a failure without the driver's words."""

import math
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from sqlglot import exp

from ..errors import ConfigError, FieldlineError
from ..sources.database.reader import catalog_cursor
from .dialects import TRAITS

GRACE = 2  # seconds that a server's own limit gets before the driver is told to cancel

# What a driver calls trouble that passes. SQLite and MySQL call mistakes in a query so too, and a retry is cheap.
_PASSING = re.compile("Operational|Interface|Connection|Timeout|IO|ServerError|TooManyRequests")

Answer = TypeVar("Answer")


class QueryError(FieldlineError):
    """Trouble that may pass."""


class RefusedQueryError(ConfigError):
    pass


class QueryTimeoutError(ConfigError):
    """A retry would only load the warehouse for as long again."""


@dataclass(frozen=True)
class Client:
    hook: Any
    dialect: str
    timeout: float
    turn: Callable[[], AbstractContextManager[None]] = nullcontext  # held while a connection is open

    def sql(self, query: exp.Expr, pretty: bool = False) -> str:
        if self.dialect == "clickhouse":  # over HTTP there may be no session to set it in
            query = query.copy()
            query.set("settings", [exp.column("max_execution_time").eq(self.seconds)])
        return query.sql(self.dialect, pretty=pretty)

    @property
    def seconds(self) -> int:
        return math.ceil(self.timeout)

    def allowing(self, seconds: float) -> "Client":
        return replace(self, timeout=max(self.timeout, seconds))

    def fetch(self, query: exp.Expr) -> tuple[list[str], list[Any]]:
        """The headings and the rows. Each query has a connection of its own, so none inherits a failed transaction."""
        sql = self.sql(query)
        if self.dialect == "bigquery":
            return self._explained(partial(self._bigquery, sql))
        return self.read(partial(self._dbapi, sql))

    def read(self, reader: Callable[[Any], Answer]) -> Answer:
        """What `reader` makes of a cursor that is under the time limit."""
        with self.turn():
            return self._explained(partial(self._limited, reader))

    def _explained(self, work: Callable[[], Answer]) -> Answer:
        started = time.monotonic()
        try:
            return work()
        except FieldlineError:
            raise
        except Exception as error:
            kinds, code = [kind.__name__ for kind in type(error).__mro__], _code_of(error)
        # Raised out here, so that the driver's error, which may quote a value, is not even its context.
        if time.monotonic() - started >= self.timeout:
            raise QueryTimeoutError(
                f"The query was cancelled after {self.timeout:g} s. Narrow the partition, or raise `quality.timeout`."
            )
        passing = self.dialect not in ("duckdb", "sqlite") and any(map(_PASSING.match, kinds))
        raise (QueryError if passing else RefusedQueryError)(
            f"The query failed with {kinds[0]}{code}. The warehouse's message may quote data, so it is not kept: "
            "to see it, run the SQL that `fieldline quality --dry-run` prints."
        )

    def _limited(self, reader: Callable[[Any], Answer]) -> Answer:
        limits = TRAITS[self.dialect].before
        with catalog_cursor(self.hook) as cursor, _cancelled_after(self.timeout + GRACE * self._has_limit, cursor):
            for statement in limits:
                cursor.execute(statement.format(seconds=self.seconds, milliseconds=math.ceil(self.timeout * 1000)))
                if cursor.description:  # Trino applies a setting as its answer is read
                    cursor.fetchall()
            return reader(cursor)

    def _dbapi(self, sql: str, cursor: Any) -> tuple[list[str], list[Any]]:
        if self.dialect == "sqlite":
            cursor.connection.create_function("REGEXP", 2, regexp, deterministic=True)
        cursor.execute(sql)
        rows = list(cursor.fetchall())
        headings = [column[0].rpartition(".")[2] for column in cursor.description]
        return headings, [tuple(row.values()) if isinstance(row, dict) else row for row in rows]

    @property
    def _has_limit(self) -> bool:
        return self.dialect == "clickhouse" or any("seconds}" in each for each in TRAITS[self.dialect].before)

    def _bigquery(self, sql: str) -> tuple[list[str], list[Any]]:
        """Its limit belongs to the job, which the hook's cursor gives no way to set."""
        configuration = {"query": {"query": sql, "useLegacySql": False}, "jobTimeoutMs": str(self.seconds * 1000)}
        # Left out, the project would be that of the worker's environment, not of the connection.
        client = self.hook.get_client(project_id=self.hook.project_id, location=self.hook.location)
        rows = client.create_job(configuration).result()
        return [field.name for field in rows.schema], [row.values() for row in rows]


@contextmanager
def _cancelled_after(seconds: float, cursor: Any) -> Iterator[None]:
    """For engines with no limit of their own, and a safety net for the others."""
    done = threading.Event()
    holders = (cursor, getattr(cursor, "connection", None))
    ways = [getattr(holder, name, None) for holder in holders for name in ("interrupt", "cancel")]

    def watch(cancel: Any) -> None:
        done.wait(seconds)
        while not done.is_set():  # a cancel that comes between two statements is lost
            with suppress(Exception):
                cancel()
            done.wait(1)

    if cancel := next(filter(callable, ways), None):
        threading.Thread(target=watch, args=[cancel], daemon=True).start()
    try:
        yield
    finally:
        done.set()


def regexp(pattern: str, value: object) -> bool | None:
    """SQLite has the operator, and leaves its meaning to the client."""
    return None if value is None else re.search(pattern, str(value)) is not None


def _code_of(error: Exception) -> str:
    names = ("sqlstate", "pgcode", "sqlite_errorname", "error_name", "errno")
    numbers = [argument for argument in error.args[:1] if isinstance(argument, int)]
    codes = [code for code in (*numbers, *(getattr(error, name, None) for name in names)) if code]
    return f" ({codes[0]})" if codes else ""
