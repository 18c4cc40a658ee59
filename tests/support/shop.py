"""Small lineage graphs for tests, and the way into a store."""

from collections import defaultdict

from fieldline.harvest import Harvest
from fieldline.model import Dataset, DatasetId, DatasetKind, Derivation, Edge, EdgeKind, Field
from fieldline.store.changes import apply

WAREHOUSE = "postgres://db:5432"
BI = "omni://acme.example"


def dataset_id(name):
    return DatasetId(BI if name.startswith(("tile.", "dashboard.")) else WAREHOUSE, name)


def described(name, *fields, **attributes):
    kind = DatasetKind(name.partition(".")[0]) if dataset_id(name).namespace == BI else DatasetKind.TABLE
    fields = tuple(Field(field) if isinstance(field, str) else field for field in fields)
    return Dataset(dataset_id(name), kind, fields, **attributes)


def derived(output, *edges, reads=(), **attributes):
    """An edge is `("table.column", "target column" or None, kind)`."""
    made = set()
    for source, target, kind in edges:
        table, _, column = source.rpartition(".")
        made.add(Edge(dataset_id(table), column, target, EdgeKind(kind)))
    inputs = frozenset({edge.source for edge in made} | set(map(dataset_id, reads)))
    return Derivation(f"{output}.sql", dataset_id(output), inputs, frozenset(made), **attributes)


def save(store, items, source="etl"):
    by_origin = defaultdict(list)
    for item in items:
        by_origin[item.origin if isinstance(item, Derivation) else "/".join(item.id)].append(item)
    harvest = Harvest()
    for origin, found in by_origin.items():
        harvest.add(origin, *found)
    with store.writing() as connection:
        apply(connection, source, harvest, accept_removals=True)


SHOP = [
    described("shop.ods.orders", "id", "amount", "status", "day", "note", owners=("checkout",)),
    described("shop.dw.sales", "day", "total", "orders", owners=("data-platform",)),
    described("tile.rev.1", Field("sales.total", title="Total"), title="Revenue by day"),
    described("tile.ops.1", Field("sales.orders", title="Orders"), title="Order count"),
    described("dashboard.rev", Field("1.total", title="Total"), title="Выручка", owners=("finance",)),
    described("dashboard.ops", Field("1.orders", title="Orders"), title="Operations v1.2", owners=("operations",)),
    derived(
        "shop.dw.sales",
        ("shop.ods.orders.amount", "total", "aggregation"),
        ("shop.ods.orders.id", "orders", "aggregation"),
        ("shop.ods.orders.day", "day", "identity"),
        ("shop.ods.orders.day", None, "group_by"),
        ("shop.ods.orders.status", None, "filter"),
        expressions={"total": "SUM(amount)"},
    ),
    derived("tile.rev.1", ("shop.dw.sales.total", "sales.total", "identity")),
    derived("tile.ops.1", ("shop.dw.sales.orders", "sales.orders", "identity")),
    *(
        Derivation(
            f"dashboard.{key}",
            dataset_id(f"dashboard.{key}"),
            frozenset({dataset_id(f"tile.{key}.1")}),
            frozenset({Edge(dataset_id(f"tile.{key}.1"), f"sales.{field}", f"1.{field}", EdgeKind.IDENTITY)}),
        )
        for key, field in [("rev", "total"), ("ops", "orders")]
    ),
]
