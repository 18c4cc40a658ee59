"""Gives datasets and fields the integer ids that the other tables use."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, select

from ..model import DatasetId
from .rows import insert, next_id, select_in
from .tables import datasets, nodes

WHOLE = ""  # the field of the node that stands for a whole dataset


def find_datasets(connection: Connection, wanted: Iterable[DatasetId]) -> dict[DatasetId, int]:
    names = defaultdict(list)
    for namespace, name in wanted:
        names[namespace].append(name)
    ids = {}
    for namespace, within in names.items():
        query = select(datasets.c.name, datasets.c.id).where(datasets.c.namespace == namespace)
        for name, row_id in select_in(connection, query, datasets.c.name, within):
            ids[DatasetId(namespace, name)] = row_id
    return ids


def intern_datasets(connection: Connection, wanted: set[DatasetId], now: float) -> dict[DatasetId, int]:
    ids = find_datasets(connection, wanted)
    new = {dataset: row_id for row_id, dataset in enumerate(sorted(wanted - ids.keys()), next_id(connection, datasets))}
    rows = ((row_id, *dataset, 0, now) for dataset, row_id in new.items())
    insert(connection, datasets, ["id", "namespace", "name", "revision", "changed_at"], rows)
    return ids | new


def intern_nodes(connection: Connection, wanted: set[tuple[int, str]]) -> dict[tuple[int, str], int]:
    query = select(nodes.c.dataset_id, nodes.c.field, nodes.c.id)
    known = select_in(connection, query, nodes.c.dataset_id, {dataset for dataset, _ in wanted})
    ids = {(dataset, field): row_id for dataset, field, row_id in known}
    new = {node: row_id for row_id, node in enumerate(sorted(wanted - ids.keys()), next_id(connection, nodes))}
    insert(connection, nodes, ["id", "dataset_id", "field"], ((row_id, *node) for node, row_id in new.items()))
    return ids | new
