"""What checking a table gives. It holds counts and names, never a value from the table."""

from collections.abc import Iterable
from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from ..model import DatasetId


class Status(StrEnum):
    """From best to worst."""

    PASS = "pass"
    WARN = "warn"
    EMPTY = "empty"
    ERROR = "error"
    FAIL = "fail"

    @property
    def stops(self) -> bool:
        """Whether it fails the task."""
        return self not in (Status.PASS, Status.WARN)


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=list(Status).index, default=Status.PASS)


class Run(Struct, frozen=True):
    """One run for one day. A retry has the same id."""

    id: str
    day: date
    moment: datetime  # from which freshness is measured


class Result(Struct, frozen=True, omit_defaults=True):
    key: str  # of the rule; it outlives a change of thresholds
    type: str
    status: Status
    columns: tuple[str, ...] = ()  # field names as in the graph; none where the rule is about the whole table
    bad_rows: int | None = None
    rows: int | None = None
    name: str = ""
    limit: str = ""  # the threshold that was passed
    channels: tuple[str, ...] = ()
    error: str = ""
    retry_helps: bool = False
    sql_digest: str = ""  # tells whether the rule still compiles to what was run
    # These three quote the rule's literals, so the store keeps them redacted.
    partition: str = ""
    demand: str = ""  # what the rule asks, in words
    sql: str = ""  # shows the bad rows

    @property
    def label(self) -> str:
        rule = f"{self.type}({', '.join(self.columns)})" if self.columns else self.type
        return f"{self.name}: {rule}" if self.name else rule

    @property
    def fields_affected(self) -> tuple[str, ...]:
        """Missing or stale rows spoil every column."""
        return () if self.status is Status.EMPTY or self.type == "freshness" else self.columns


class Check(Struct, frozen=True):
    """The results of one table in one run."""

    suite: str  # empty for the config's rules, else the task that holds them
    table: str  # as the rules name it
    dataset: DatasetId
    run: Run
    results: tuple[Result, ...]

    @property
    def status(self) -> Status:
        return worst(result.status for result in self.results)


class Alert(Struct, frozen=True):
    """What one channel is to be told of a check. A result that passes is a recovery."""

    channel: str
    check: Check
    open_rules: dict[str, Status]  # by key: those that the channel knows to be bad once it has read this
    failed_on: date | None = None  # the day of the alert that a recovery answers
