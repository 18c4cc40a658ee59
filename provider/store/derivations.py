"""Stores derivations, and keeps the edge index in step with them."""

from collections import Counter
from collections.abc import Mapping

from sqlalchemy import Connection, select

from ..model import DatasetId, Derivation
from .interning import WHOLE, intern_nodes
from .rows import delete_in, insert, next_id, select_in, update
from .tables import derivations, edges


def replace_derivations(
    connection: Connection,
    by_origin: Mapping[int, Mapping[DatasetId, tuple[Derivation, str]]],
    ids: Mapping[DatasetId, int],
    now: float,
) -> Counter[str]:
    """Each origin comes with all its derivations and their bodies. Those it had beyond these are retired."""
    rows = select_in(connection, select(derivations), derivations.c.origin_id, by_origin)
    stored = {(row.origin_id, row.output_id): row for row in rows}
    first_id = next_id(connection, derivations)
    changed, inserts, updates = {}, list[tuple[object, ...]](), dict[int, dict[str, object]]()
    for origin_id, derived in by_origin.items():
        for output, (derivation, body) in derived.items():
            row = stored.pop((origin_id, ids[output]), None)
            if row is None:
                changed[first_id + len(inserts)] = derivation
                inserts.append((first_id + len(inserts), origin_id, ids[output], body, 1, now))
            elif row.body != body or row.retired_at is not None:
                changed[row.id] = derivation
                updates[row.id] = {"body": body, "revision": row.revision + 1, "changed_at": now, "retired_at": None}
    retired = [row for row in stored.values() if row.retired_at is None]
    for row in retired:
        updates[row.id] = {"body": row.body, "revision": row.revision + 1, "changed_at": now, "retired_at": now}

    insert(connection, derivations, ["id", "origin_id", "output_id", "body", "revision", "changed_at"], inserts)
    update(connection, derivations, updates)
    delete_in(connection, edges.c.derivation_id, updates)
    _index_edges(connection, changed, ids)
    return Counter(derivations_changed=len(changed), derivations_retired=len(retired))


def _index_edges(connection: Connection, changed: Mapping[int, Derivation], ids: Mapping[DatasetId, int]) -> None:
    rows: list[tuple[int, tuple[int, str], tuple[int, str], str | None]] = []
    for derivation_id, derivation in changed.items():
        output = ids[derivation.output]
        rows += [(derivation_id, (ids[source], WHOLE), (output, WHOLE), None) for source in derivation.inputs]
        rows += [
            (derivation_id, (ids[source], source_field), (output, target_field or WHOLE), kind.value)
            for source, source_field, target_field, kind in derivation.edges
        ]
    node_ids = intern_nodes(connection, {row[1] for row in rows} | {row[2] for row in rows})
    indexed = ((derivation, node_ids[source], node_ids[target], kind) for derivation, source, target, kind in rows)
    insert(connection, edges, ["derivation_id", "source_node", "target_node", "kind"], indexed)
