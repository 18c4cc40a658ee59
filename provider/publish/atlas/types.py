"""Fieldline's Atlas types. Types only ever grow, so every attribute is optional."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from ..endpoint import Endpoint

Json = dict[str, Any]

DATABASE, DATASET, TABLE = "fieldline_database", "fieldline_dataset", "fieldline_table"
DASHBOARD, CHART, SEMANTIC_DATASET = "fieldline_dashboard", "fieldline_chart", "fieldline_semantic_dataset"
FIELD, COLUMN = "fieldline_field", "fieldline_column"
PROCESS, COLUMN_LINEAGE = "fieldline_process", "fieldline_column_lineage"

# What Fieldline last wrote into an attribute that people edit too, which tells whether someone has since.
LAST_WRITTEN = {"owner": "sourceOwner", "description": "sourceDescription"}


def _entity(name: str, parent: str, *attributes: str) -> Json:
    defined = [{"name": it, "typeName": "string", "isOptional": True, "cardinality": "SINGLE"} for it in attributes]
    return {"name": name, "superTypes": [parent], "serviceType": "fieldline", "attributeDefs": defined}


def _contains(category: str, container: str, children: str, child: str, parent: str) -> Json:
    return {
        "name": f"{container}_{children}",
        "serviceType": "fieldline",
        "relationshipCategory": category,
        "propagateTags": "NONE",
        "endDef1": {"type": container, "name": children, "cardinality": "SET", "isContainer": True},
        "endDef2": {"type": child, "name": parent, "cardinality": "SINGLE", "isContainer": False},
    }


DEFINITIONS = {
    "entityDefs": [
        _entity(DATABASE, "Asset"),
        _entity(DATASET, "DataSet", "kind", "url", "folder", *LAST_WRITTEN.values()),
        *(_entity(name, DATASET) for name in (TABLE, DASHBOARD, CHART, SEMANTIC_DATASET)),
        _entity(FIELD, "DataSet", "type", "createdBy", LAST_WRITTEN["description"]),
        _entity(COLUMN, FIELD),
        _entity(PROCESS, "Process", "source", "queryText"),
        _entity(COLUMN_LINEAGE, "Process", "expression"),
    ],
    "relationshipDefs": [
        _contains("AGGREGATION", DATABASE, "tables", TABLE, "db"),
        _contains("COMPOSITION", DATASET, "fields", FIELD, "dataset"),
        _contains("COMPOSITION", PROCESS, "columnLineages", COLUMN_LINEAGE, "process"),
    ],
}


def ensure_types(atlas: Endpoint, definitions: dict[str, list[Json]]) -> None:
    """Atlas has no upsert for types: the missing are created, and those that lack an attribute gain it."""
    missing: dict[str, list[Json]] = {}
    grown: dict[str, list[Json]] = {}
    for category, wanted in definitions.items():
        for definition in wanted:
            if (held := atlas.find(f"/types/typedef/name/{quote(definition['name'])}")) is None:
                missing.setdefault(category, []).append(definition)
                continue
            have = held.get("attributeDefs") or []
            new = [it for it in definition.get("attributeDefs", ()) if it["name"] not in {own["name"] for own in have}]
            if new:
                grown.setdefault(category, []).append(held | {"attributeDefs": have + new})
    for method, body in ("POST", missing), ("PUT", grown):
        if body:
            atlas.write(method, "/types/typedefs", body)


def classification_types(names: Iterable[str]) -> dict[str, list[Json]]:
    return {"classificationDefs": [{"name": name, "superTypes": [], "attributeDefs": []} for name in sorted(names)]}
