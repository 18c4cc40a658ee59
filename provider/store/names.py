"""Keeps the index of names, which holds each dataset's names and titles in the form that they are compared in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, or_, select

from ..model import Dataset, DatasetId, DatasetKind
from .rows import decode_dataset, delete_in, insert, select_in
from .tables import datasets, names, nodes

_KEY_LENGTH = 200  # PostgreSQL limits the size of an index entry
_ROWS = select(datasets.c.id, datasets.c.namespace, datasets.c.name, datasets.c.body)


def fold(text: str) -> str:
    """The same for every letter case and Unicode form of a text."""
    return unicodedata.normalize("NFKC", text).casefold().replace("\0", "")


def leaf_key(name: str) -> str:
    return re.split(r"[./]", fold(name))[-1][:_KEY_LENGTH]


def title_key(title: str) -> str:
    return " ".join(fold(title).split())[:_KEY_LENGTH]


def index_names(connection: Connection, dataset_ids: Iterable[int]) -> None:
    _index(connection, list(select_in(connection, _ROWS, datasets.c.id, dataset_ids)), {})


def index_undescribed(connection: Connection, dataset_ids: Iterable[int]) -> None:
    """Of these datasets, those that no source describes are known by the fields that edges name."""
    query = _ROWS.where(or_(datasets.c.body.is_(None), datasets.c.retired_at.is_not(None)))
    rows = list(select_in(connection, query, datasets.c.id, dataset_ids))
    named = defaultdict(list)
    fields = select(nodes.c.dataset_id, nodes.c.field)
    for dataset_id, field in select_in(connection, fields, nodes.c.dataset_id, [row.id for row in rows]):
        named[dataset_id].append(field)
    _index(connection, rows, named)


def _index(connection: Connection, rows: list[Any], named: dict[int, list[str]]) -> None:
    entries = []
    for row_id, namespace, name, body in rows:
        dataset = decode_dataset(body) if body else Dataset(DatasetId(namespace, name), DatasetKind.TABLE)
        words = [word for field in dataset.fields for word in (field.name, field.title)] + named.get(row_id, [])
        # Each name stands between line breaks, so that a whole name can be told from a part of one.
        heading, fields = (fold("\n".join(["", *filter(None, some), ""])) for some in ([name, dataset.title], words))
        entries.append((row_id, dataset.kind.value, leaf_key(name), title_key(dataset.title), heading, fields))
    delete_in(connection, names.c.dataset_id, [row.id for row in rows])
    insert(connection, names, ["dataset_id", "kind", "leaf", "title", "heading", "fields"], entries)
