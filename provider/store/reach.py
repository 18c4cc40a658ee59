"""The one recursive query under every walk."""

from functools import cache

from sqlalchemy import Connection

from ..model import ROW_KINDS, DatasetId, EdgeKind
from .driver import fetch
from .interning import WHOLE
from .tables import datasets, edges, nodes

# An edge as a walk meets it: the nearer node, the farther node, its kind and derivation, and then the dataset and
# field of the farther node. A node where the walk starts has no nearer node.
Link = tuple[int | None, int, str | None, int | None, int, str]

_VALUE_KINDS = ", ".join(f"'{kind}'" for kind in EdgeKind if kind not in ROW_KINDS)
# Counting hops makes the query meet a node once for each distance, which pays only while the limit is low.
_MAX_COUNTED_HOPS = 8


def reachable_links(
    connection: Connection, dataset: DatasetId, field: str | None, upstream: bool, depth: int | None, values_only: bool
) -> list[Link]:
    """Every edge within `depth` hops of the field, or of the dataset and all its fields, and perhaps more."""
    hops = depth if depth is not None and depth <= _MAX_COUNTED_HOPS else None
    # A column's rows are those of its dataset, so what decides them is upstream of it.
    fields = [] if field is None else [field, WHOLE if upstream else field]
    return fetch(connection, _query(bool(fields), upstream, hops, values_only), [*dataset, *fields])


@cache
def _query(from_field: bool, upstream: bool, hops: int | None, values_only: bool) -> str:
    near, far = ("e.target_node", "e.source_node") if upstream else ("e.source_node", "e.target_node")
    wanted = f"{near} = r.node" + (f" AND e.kind IN ({_VALUE_KINDS})" if values_only else "")
    if hops is None:
        first, further, expanded = "", "", "reached"
    else:
        first, further, expanded = ", 1 AS hop", ", r.hop + 1", "(SELECT DISTINCT node FROM reached)"
    # CROSS JOIN keeps SQLite to the order written.
    return f"""
        WITH RECURSIVE start AS (
            SELECT n.id, n.dataset_id, n.field FROM {datasets.name} d CROSS JOIN {nodes.name} n
            WHERE d.namespace = ? AND d.name = ? AND n.dataset_id = d.id {"AND n.field IN (?, ?)" if from_field else ""}
        ), reached AS (
            SELECT id AS node{first} FROM start
            UNION
            SELECT {far}{further} FROM reached r CROSS JOIN {edges.name} e
            WHERE {wanted} {"" if hops is None else f"AND r.hop < {hops:d}"}
        )
        SELECT {near}, {far}, e.kind, e.derivation_id, n.dataset_id, n.field
        FROM {expanded} r CROSS JOIN {edges.name} e CROSS JOIN {nodes.name} n WHERE {wanted} AND n.id = {far}
        UNION ALL
        SELECT NULL, id, NULL, NULL, dataset_id, field FROM start
    """
