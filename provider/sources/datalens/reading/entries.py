"""Finds an entry's data in a listing's row or a getter's answer, and picks its reader."""

from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from ..documents import Connection, Document
from ..entries import Annotation, Entry, Kind
from .charts import read_editor_chart, read_ql_chart, read_wizard_chart
from .dashboards import read_dashboard
from .datasets import read_dataset


class _Answer(Struct):
    data: Any
    annotation: Annotation | None = None
    links: dict[str, Any] | None = None


class _Connection(Struct):
    host: str | None = None
    account_name: str | None = None  # Snowflake's stand-in for a host
    port: int | str | None = None
    db_name: str | None = None
    project_id: str | None = None
    schema: str | None = None
    username: str | None = None


def read_row(entry: Entry) -> Document:
    """The stored form, which a listing gives."""
    if not entry.data and not (entry.kind is Kind.EDITOR and entry.links):
        raise ValueError("the listing has no data")
    return _read(entry, _Answer(entry.data or {}, entry.annotation, entry.links))


def read_answer(entry: Entry, answer: Any) -> Document:
    answer = convert(answer, dict[str, Any])
    if entry.kind is Kind.CONNECTION:
        return _read(entry, _Answer(answer))
    if entry.kind is Kind.DATASET:
        return _read(entry, _Answer(answer.get("dataset"), entry.annotation))
    return _read(entry, convert(answer.get("entry", answer), _Answer))  # a QL chart comes unwrapped


def _read(entry: Entry, answer: _Answer) -> Document:
    document: Document
    match entry.kind:
        case Kind.CONNECTION:
            return _read_connection(entry.type or "", answer.data)
        case Kind.DATASET:
            document = read_dataset(answer.data)
        case Kind.WIZARD:
            document = read_wizard_chart(answer.data)
        case Kind.QL:
            document = read_ql_chart(answer.data)
        case Kind.EDITOR:
            document = read_editor_chart(answer.data, answer.links or {})
        case Kind.DASHBOARD:
            document = read_dashboard(answer.data)
    description = answer.annotation and answer.annotation.description
    return replace(document, description=description) if description else document


def _read_connection(type: str, data: Any) -> Connection:
    given = convert(data, _Connection)
    hosts = tuple(filter(None, map(str.strip, (given.host or given.account_name or "").split(","))))
    schema = given.username if type == "oracle" else given.schema  # an Oracle user's tables are in its own schema
    port = int(given.port) if str(given.port).isdecimal() and given.port else None
    return Connection(type, hosts, port, given.db_name or given.project_id or "", schema or "")
