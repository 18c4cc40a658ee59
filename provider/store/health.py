"""Counts and listings over the whole store, for the health view."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, case, func, select

from ..model import DatasetKind
from .rows import select_in
from .search import any_row
from .tables import column_changes, datasets, deliveries, edges, names, nodes, origins


class ColumnChange(NamedTuple):
    dataset_id: int
    field: str
    old_type: str | None  # None if the column was added
    new_type: str | None  # None if it was dropped
    changed_at: float
    dashboards: list[int]  # that depended on it then


def origin_counts(connection: Connection) -> dict[str, tuple[int, int]]:
    """For each source, how many objects it lists and how many of them have no problem."""
    resolved = func.sum(case((origins.c.problems == "[]", 1), else_=0))
    query = select(origins.c.source, func.count(), resolved).where(origins.c.digest != "").group_by(origins.c.source)
    return {source: (listed, clean) for source, listed, clean in connection.execute(query)}


def destinations(connection: Connection) -> list[str]:
    """Those that anything was ever sent to, or tried on."""
    return sorted(connection.scalars(select(deliveries.c.destination).distinct()))


def recent_changes(connection: Connection, limit: int) -> list[ColumnChange]:
    """Within one sync, drops come first and additions last, so that a long list never hides what breaks."""
    changes = column_changes.c
    order = (changes.changed_at.desc(), changes.new_type.is_not(None), changes.old_type.is_(None))
    query = select(column_changes).order_by(*order, changes.dataset_id, changes.field).limit(limit)
    return [ColumnChange._make([*row, msgspec.json.decode(ids)]) for *row, ids in connection.execute(query)]


def described_ids(connection: Connection, kinds: Collection[DatasetKind]) -> list[int]:
    query = select(datasets.c.id).join(names, names.c.dataset_id == datasets.c.id).order_by(datasets.c.id)
    listed = (datasets.c.body.is_not(None), datasets.c.retired_at.is_(None))
    return list(connection.scalars(query.where(*listed, names.c.kind.in_([kind.value for kind in kinds]))))


def read_fields(connection: Connection, dataset_ids: Collection[int]) -> set[tuple[int, str]]:
    """The fields that some derivation reads, each after its dataset's id."""
    is_read = any_row(select(edges.c.source_node).where(edges.c.source_node == nodes.c.id))
    query = select(nodes.c.dataset_id, nodes.c.field).where(is_read)
    return set(map(tuple, select_in(connection, query, nodes.c.dataset_id, dataset_ids)))
