"""Small harvests, built without SQL."""

from fieldline.harvest import Harvest
from fieldline.model import Dataset, DatasetId, DatasetKind, Derivation, Edge, EdgeKind, Field
from fieldline.store.changes import apply

NAMESPACE = "postgres://db:5432"


def table(name, *columns, **attributes):
    fields = tuple(column if isinstance(column, Field) else Field(column, "text") for column in columns)
    return Dataset(DatasetId(NAMESPACE, name), DatasetKind.TABLE, fields, **attributes)


def copying(origin, source, target, *columns):
    source, target = DatasetId(NAMESPACE, source), DatasetId(NAMESPACE, target)
    edges = frozenset(Edge(source, column, column, EdgeKind.IDENTITY) for column in columns)
    return Derivation(origin, target, frozenset({source}), edges)


def harvest_of(*items, **options):
    """A dataset is its own origin."""
    harvest = Harvest(**options)
    for item in items:
        harvest.add(item.id.name if isinstance(item, Dataset) else item.origin, item)
    return harvest


def save(store, source, *items, complete=True, **options):
    with store.writing() as connection:
        return apply(connection, source, harvest_of(*items, complete=complete), **options)
