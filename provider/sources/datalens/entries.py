"""An entry as DataLens lists it."""

from enum import StrEnum
from functools import cache
from typing import Any

from msgspec import Struct

from ...model import Problem


class Kind(StrEnum):
    CONNECTION = "connection"
    DATASET = "dataset"
    WIZARD = "wizard"
    QL = "ql"
    EDITOR = "editor"
    DASHBOARD = "dashboard"


CHARTS = (Kind.WIZARD, Kind.QL, Kind.EDITOR)
SCOPES = {"connection": "connection", "dataset": "dataset", "widget": "chart", "dash": "dashboard"}  # to our words


class Annotation(Struct):
    description: str | None = None


class Entry(Struct, rename="camel", omit_defaults=True):
    """Of a locked entry, only the id, scope, type and name are known."""

    entry_id: str
    scope: str
    type: str | None = None
    name: str | None = None
    key: str | None = None
    created_by: str | None = None
    updated_at: str | None = None
    saved_id: str | None = None
    published_id: str | None = None
    workbook_id: str | None = None
    workbook_title: str | None = None
    collection_id: str | None = None
    is_locked: bool | None = None
    annotation: Annotation | None = None
    links: dict[str, Any] | None = None
    data: Any = None

    @property
    def kind(self) -> Kind:
        return _kind(self.scope, self.type)

    @property
    def origin(self) -> str:
        """Also the name of the entry's dataset."""
        return f"{SCOPES[self.scope]}.{self.entry_id}"

    @property
    def title(self) -> str:
        return self.name or (self.key or self.entry_id).rpartition("/")[2]

    @property
    def has_draft(self) -> bool:
        """Listings give the saved revision, which is then not the one that viewers see."""
        return bool(self.published_id) and self.published_id != self.saved_id

    @property
    def revision(self) -> str:
        """Changes whenever what viewers see does."""
        return f"{self.published_id}" if self.has_draft else f"{self.saved_id} {self.updated_at}"

    def problem(self, cause: str, message: str, fix: str) -> Problem:
        return Problem(cause, message, fix, self.place)

    @property
    def place(self) -> str:
        return f"{SCOPES[self.scope]} {self.title!r} ({self.entry_id})"


@cache
def _kind(scope: str, type: str | None) -> Kind:
    if scope != "widget":
        return Kind(SCOPES[scope])
    words = (type or "").split("_")
    return Kind.WIZARD if "wizard" in words else Kind.QL if "ql" in words or "sql" in words else Kind.EDITOR
