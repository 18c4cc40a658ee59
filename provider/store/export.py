"""The live graph as plain records, in an order that depends on nothing but the graph."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import Connection

from ..model import Dataset, Derivation
from . import graph


def export_lines(connection: Connection) -> Iterator[dict[str, Any]]:
    for dataset in chain(graph.described_datasets(connection), graph.undescribed_datasets(connection)):
        yield _dataset_line(dataset)
    for source, derivation in graph.live_derivations(connection):
        yield from _derivation_lines(source, derivation)
    for source, problem in graph.problems(connection):
        yield {"type": "problem", "source": source, **msgspec.to_builtins(problem)}


def _dataset_line(dataset: Dataset) -> dict[str, Any]:
    attributes: dict[str, Any] = msgspec.to_builtins(dataset, order="deterministic")
    del attributes["id"]
    fields = [{"name": field["name"], "type": ""} | field for field in attributes.pop("fields", ())]
    return {"type": "dataset", **dataset.id._asdict(), "kind": dataset.kind, "title": "", "fields": fields} | attributes


def _derivation_lines(source: str, derivation: Derivation) -> Iterator[dict[str, Any]]:
    """The derivation, followed by its edges."""
    output = derivation.output._asdict()
    yield {
        "type": "derivation",
        "source": source,
        "origin": derivation.origin,
        "output": output,
        "inputs": [dataset._asdict() for dataset in sorted(derivation.inputs)],
        "expressions": derivation.expressions,
        "sql": derivation.sql,
    }
    for edge in derivation.sorted_edges():
        yield {
            "type": "edge",
            "kind": edge.kind,
            "source": {**edge.source._asdict(), "field": edge.source_field},
            "target": {**output, "field": edge.target_field},
        }
