"""Finds, in the stored lineage, the columns by which a view's reader chooses the partitions of its tables."""

from sqlalchemy import Connection

from ..model import Dataset, DatasetId, DatasetKind, EdgeKind
from ..store import graph


def partition_keys(connection: Connection, table: DatasetId, above: tuple[DatasetId, ...] = ()) -> tuple[str, ...]:
    """A view has the keys that it passes on unchanged, unless it filters on their table's keys itself."""
    dataset = graph.described(connection, [table]).get(table)
    if dataset is None or table in above:
        return ()
    if not _is_plain_view(dataset):
        return dataset.partition_keys if above else ()  # of the table itself, the live catalog knows better
    edges = [edge for _, derivation in graph.writers(connection, [table]) for edge in derivation.sorted_edges()]
    sources = {edge.source for edge in edges}
    keys = {source: partition_keys(connection, source, (*above, table)) for source in sources}
    of_keys = [edge for edge in edges if edge.source_field in keys[edge.source]]
    filtered = {edge.source for edge in of_keys if edge.kind is EdgeKind.FILTER}
    passed_on = (edge for edge in of_keys if edge.kind is EdgeKind.IDENTITY and edge.source not in filtered)
    return tuple(dict.fromkeys(edge.target_field for edge in passed_on if edge.target_field))


def _is_plain_view(dataset: Dataset) -> bool:
    """A materialized view has rows of its own, and one that is known only from its SQL may be such a view."""
    kinds = (dataset.properties.get(name, "") for name in ("type", "dbt_materialized"))
    is_stored = any(kind.lower().startswith("materialized") for kind in kinds)
    return dataset.kind is DatasetKind.VIEW and not is_stored and not dataset.inferred
