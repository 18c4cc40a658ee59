"""The aspects of BI objects. Each starts from what DataHub holds, so that other writers' entries stay."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...field_types import type_family
from ...model import Dataset, Field
from ..targets import Target
from .urns import Urns, entity_type, owner_urn

Json = dict[str, Any]

# Marks an entry as Fieldline's, which is how a later run knows that it may remove it.
STAMP = {"time": 0, "actor": "urn:li:corpuser:fieldline"}
_OWNER_SOURCE = {"type": "SERVICE", "url": "fieldline"}
_TYPES = {"boolean": "Boolean", "timestamp": "Time", "date": "Date", "number": "Number", "string": "String"}

READ = {
    "dataset": ("upstreamLineage", "ownership", "status", "container"),
    "chart": ("chartInfo", "ownership", "status", "container"),
    "dashboard": ("dashboardInfo", "ownership", "status", "container"),
}


def bi_aspects(target: Target, current: Mapping[str, Json], urns: Urns) -> Iterator[tuple[str, Json]]:
    dataset = target.dataset
    if entity_type(dataset) == "dataset":
        yield from _semantic_dataset(dataset, urns)
    else:
        yield from _chart_or_dashboard(target, current, urns)
    if dataset.folder:
        yield "container", {"container": urns.container(dataset, dataset.folder)}
    held = current.get("ownership", {}).get("owners", [])
    theirs = [owner for owner in held if owner.get("source") != _OWNER_SOURCE]
    ours = sorted(set(map(owner_urn, dataset.owners)) - {owner["owner"] for owner in theirs})
    owners = theirs + [{"owner": owner, "type": "TECHNICAL_OWNER", "source": _OWNER_SOURCE} for owner in ours]
    if owners != held:
        yield "ownership", {"owners": owners, "lastModified": STAMP}
    if current.get("status", {}).get("removed"):
        yield "status", {"removed": False}


def container_aspects(dataset: Dataset, folder: tuple[str, ...], urns: Urns) -> Iterator[tuple[str, Json]]:
    yield "containerProperties", {"name": folder[-1]}
    yield "subTypes", {"typeNames": ["Folder"]}
    yield "dataPlatformInstance", {"platform": f"urn:li:dataPlatform:{urns.platform(dataset)}"}
    yield "status", {"removed": False}
    if folder[:-1]:
        yield "container", {"container": urns.container(dataset, folder[:-1])}


def _semantic_dataset(dataset: Dataset, urns: Urns) -> Iterator[tuple[str, Json]]:
    about = {"name": dataset.title or dataset.id.name, "description": dataset.description, "externalUrl": dataset.url}
    yield "datasetProperties", _given(about) | {"customProperties": dataset.properties}
    yield "subTypes", {"typeNames": [dataset.kind.replace("_", " ").title()]}
    schema = {
        "schemaName": dataset.id.name,
        "platform": f"urn:li:dataPlatform:{urns.platform(dataset)}",
        "version": 0,
        "hash": "",
        "platformSchema": {"com.linkedin.schema.OtherSchema": {"rawSchema": ""}},
        "fields": list(map(_schema_field, dataset.fields)),
    }
    yield "schemaMetadata", schema


def _chart_or_dashboard(target: Target, current: Mapping[str, Json], urns: Urns) -> Iterator[tuple[str, Json]]:
    dataset, kind = target.dataset, entity_type(target.dataset)
    info = {
        "title": dataset.title or dataset.id.name,
        "description": dataset.description,
        "lastModified": {"created": STAMP, "lastModified": STAMP},
        "customProperties": dataset.properties,
        **_given({f"{kind}Url": dataset.url}),
    }
    lists = {"dataset": "inputEdges"} if kind == "chart" else {"chart": "chartEdges", "dataset": "datasetEdges"}
    held = current.get(f"{kind}Info", {})
    for upstream_type, key in lists.items():
        upstreams = (urns.of(read) for read in target.inputs.values() if entity_type(read) == upstream_type)
        info[key] = _edges(held.get(key, ()), upstreams)
    yield f"{kind}Info", info | {key: held[key] for key in ("dashboards",) if key in held}

    fields = {field.name: field for field in dataset.fields}
    sources = {read: urns.field_urns(described) for read, described in target.inputs.items()}
    pairs = dict.fromkeys((sources[edge.source](edge.source_field), edge.target_field) for edge in target.value_edges())
    shown = [
        {"schemaFieldUrn": source, "schemaField": _schema_field(fields.get(name) or Field(name))}
        for source, name in pairs
        if name
    ]
    yield "inputFields", {"fields": shown}


def _edges(held: Iterable[Json], upstreams: Iterable[str]) -> list[Json]:
    theirs = [edge for edge in held if edge.get("created", {}).get("actor") != STAMP["actor"]]
    ours = sorted(set(upstreams) - {edge["destinationUrn"] for edge in theirs})
    return theirs + [{"destinationUrn": urn, "created": STAMP} for urn in ours]


def _schema_field(field: Field) -> Json:
    family = _TYPES.get(type_family(field.type), "Null")
    return {
        "fieldPath": field.name,
        "type": {"type": {f"com.linkedin.schema.{family}Type": {}}},
        "nativeDataType": field.type or "unknown",
        **_given({"description": field.description, "label": field.title}),
    }


def _given(values: Mapping[str, str]) -> Json:
    return {key: value for key, value in values.items() if value}
