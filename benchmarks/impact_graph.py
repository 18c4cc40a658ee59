"""A seeded company of any size: domains of raw, staging and mart tables under tiles and dashboards."""

import random

from fieldline.harvest import Harvest
from fieldline.model import Dataset, DatasetId, DatasetKind, Derivation, Edge, EdgeKind, Field
from fieldline.store.changes import apply

WAREHOUSE, BI = "postgres://warehouse:5432", "omni://acme.example"
CALENDAR = DatasetId(WAREHOUSE, "dw.shared.calendar")
CALENDAR_READERS = 210  # domains, which gives its column some 5,000 dependants
THINGS = "order customer invoice payment refund shipment product store campaign visit ticket contract".split()  # noqa: SIM905
TRAITS = "id amount status count rate code name date cost score region channel".split()  # noqa: SIM905
COLUMNS = [f"{thing}_{trait}" for thing in THINGS for trait in TRAITS]
VALUE_KINDS = [EdgeKind.IDENTITY] * 3 + [EdgeKind.TRANSFORMATION, EdgeKind.AGGREGATION]


def fill(store, edges, seed=1):
    """Adds domains until the store has this many column edges, and returns every dataset."""
    rng, datasets, number = random.Random(seed), [], 0
    harvest = Harvest(complete=False)
    harvest.add("calendar", Dataset(CALENDAR, DatasetKind.TABLE, (Field("day", "date"),)))
    while edges > 0:
        for dataset, derivation in _domain(rng, number):
            harvest.add(dataset.id.name, dataset, *([derivation] if derivation else []))
            datasets.append(dataset)
            edges -= len(derivation.edges) if derivation else 0
        number += 1
        if edges <= 0 or number % 50 == 0:
            with store.writing() as connection:
                apply(connection, "company", harvest)
            harvest = Harvest(complete=False)
    return datasets


def _domain(rng, number):
    def table(layer, index):
        name = f"dw.{layer}_{number}.{rng.choice(THINGS)}_{index}"
        fields = tuple(Field(column, "numeric") for column in rng.sample(COLUMNS, 25))
        return Dataset(DatasetId(WAREHOUSE, name), DatasetKind.TABLE, fields, owners=(f"team-{number % 40}",))

    def report(kind, index, width):
        fields = tuple(Field(column, title=column.replace("_", " ").title()) for column in rng.sample(COLUMNS, width))
        title = f"{rng.choice(THINGS).title()} {rng.choice(TRAITS)} {number}-{index}"
        dataset = DatasetId(BI, f"{kind}.{number}x{index}")
        return Dataset(dataset, kind, fields, title, url=f"https://acme.example/{dataset.name}", owners=("analytics",))

    layers = [
        ([table("stage", index) for index in range(16)], 2, 2),
        ([table("mart", index) for index in range(16)], 3, 2),
        ([report(DatasetKind.TILE, index, 6) for index in range(60)], 1, 1),
        ([report(DatasetKind.DASHBOARD, index, 36) for index in range(10)], 6, 0),
    ]
    below = [table("raw", index) for index in range(8)]
    yield from ((dataset, None) for dataset in below)
    for layer, inputs, filters in layers:
        for dataset in layer:
            reads_calendar = number < CALENDAR_READERS and dataset is layers[0][0][0]
            yield dataset, _derive(rng, dataset, rng.sample(below, inputs), filters, reads_calendar)
        below = layer


def _derive(rng, dataset, inputs, filters, reads_calendar):
    def column():
        source = rng.choice(inputs)
        return source.id, rng.choice(source.fields).name

    edges = {Edge(*column(), field.name, rng.choice(VALUE_KINDS)) for field in dataset.fields}
    edges |= {Edge(*column(), None, EdgeKind.FILTER) for _ in range(filters)}
    if reads_calendar:
        edges |= {
            Edge(CALENDAR, "day", None, EdgeKind.JOIN),
            Edge(CALENDAR, "day", dataset.fields[0].name, VALUE_KINDS[0]),
        }
    return Derivation(dataset.id.name, dataset.id, frozenset(edge.source for edge in edges), frozenset(edges))
