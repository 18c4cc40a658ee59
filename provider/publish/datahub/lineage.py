"""A dataset's lineage as a patch, since an upsert would replace what dbt or DataHub's own sources wrote."""

from collections.abc import Iterator

from ...model import DatasetKind
from ..targets import Target
from .aspects import STAMP, Json
from .urns import Urns, entity_type

# It is part of a column edge's key, so ours never take the place of another writer's.
_OPERATION = "Fieldline: "


def lineage_patch(target: Target, held: Json, urns: Urns) -> list[Json]:
    """The operations that turn `held`, the dataset's `upstreamLineage`, into what the store says."""
    readable = {read: dataset for read, dataset in target.inputs.items() if entity_type(dataset) == "dataset"}
    kind = "VIEW" if target.dataset.kind is DatasetKind.VIEW else "TRANSFORMED"
    wanted: dict[tuple[str, ...], Json] = {
        ("upstreams", urn): {"auditStamp": STAMP, "dataset": urn, "type": kind}
        for urn in map(urns.of, readable.values())
    }
    own, sources = urns.field_urns(target.dataset), {read: urns.field_urns(it) for read, it in readable.items()}
    for source, source_field, target_field, edge_kind in target.value_edges():
        if source in sources and target_field:
            key = (f"{_OPERATION}{edge_kind}", own(target_field), "NONE", sources[source](source_field))
            wanted["fineGrainedLineages", *key] = {"confidenceScore": 1.0}

    present = dict(_entries(held))
    stale = [path for path, is_ours in present.items() if is_ours and path not in wanted]
    return [_operation("remove", path, {}) for path in stale] + [
        _operation("add", path, value) for path, value in wanted.items() if path not in present
    ]


def _entries(held: Json) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The patch path of each entry, and whether Fieldline wrote it."""
    for upstream in held.get("upstreams", ()):
        yield ("upstreams", upstream["dataset"]), upstream.get("auditStamp", {}).get("actor") == STAMP["actor"]
    for lineage in held.get("fineGrainedLineages") or ():
        operation, query = lineage.get("transformOperation") or "NONE", lineage.get("query") or "NONE"
        for downstream in lineage.get("downstreams") or ():
            for upstream in lineage.get("upstreams") or ():
                yield ("fineGrainedLineages", operation, downstream, query, upstream), operation.startswith(_OPERATION)


def _operation(verb: str, path: tuple[str, ...], value: Json) -> Json:
    return {
        "op": verb,
        "path": "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in path),
        "value": value,
    }
