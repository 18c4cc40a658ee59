"""OpenMetadata keeps one edge for each pair of entities, so ours are merged into what other writers put there."""

from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import quote

from ..endpoint import Endpoint
from .entities import Entity, Json

# Its list of sources has no value for us, so these texts are how a later run knows what it may remove.
_MADE_BY_US = "Found by Fieldline."
_FUNCTION = "Fieldline: "
_KEPT_DETAILS = ("sqlQuery", "pipeline", "description", "source", "tempLineageTables")


@dataclass
class Upstream:
    entity: Entity
    columns: defaultdict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, from_column: str, to_column: str, kind: str) -> None:
        self.columns[to_column, f"{_FUNCTION}{kind}"].add(from_column)


def set_upstreams(api: Endpoint, entity: Entity, wanted: dict[str, Upstream]) -> None:
    """`wanted` is by the upstream entity's id."""
    depths = {"upstreamDepth": 1, "downstreamDepth": 0}
    held = api.find(f"/lineage/{entity.type}/name/{quote(entity.fqn, safe='')}", depths) or {}
    types = {node["id"]: node["type"] for node in held.get("nodes") or ()} | {entity.id: entity.type}
    edges = (edge for edge in held.get("upstreamEdges") or () if edge["toEntity"] == entity.id)
    present = {edge["fromEntity"]: edge.get("lineageDetails") or {} for edge in edges}
    for source in sorted(present.keys() | wanted.keys()):
        upstream, before = wanted.get(source), present.get(source)
        source_type = upstream.entity.type if upstream else types[source]
        theirs = [column for column in (before or {}).get("columnsLineage") or () if not _is_ours(column)]
        if before is None:
            details = {
                "description": _MADE_BY_US,
                "source": "QueryLineage" if entity.type == "table" else "DashboardLineage",
            }
        else:
            details = {key: before[key] for key in _KEPT_DETAILS if before.get(key)}
        only_ours = (
            details.get("description") == _MADE_BY_US and not theirs and details.keys() <= {"description", "source"}
        )
        columns = theirs + _columns(upstream)
        if not upstream and only_ours:
            api.delete(f"/lineage/{source_type}/{source}/{entity.type}/{entity.id}")
        elif before is None or columns != (before.get("columnsLineage") or []):
            ends = {
                "fromEntity": {"id": source, "type": source_type},
                "toEntity": {"id": entity.id, "type": entity.type},
            }
            api.write("PUT", "/lineage", {"edge": ends | {"lineageDetails": details | {"columnsLineage": columns}}})


def _columns(upstream: Upstream | None) -> list[Json]:
    columns = sorted(upstream.columns.items()) if upstream else []
    return [{"fromColumns": sorted(read), "toColumn": to, "function": function} for (to, function), read in columns]


def _is_ours(column: Json) -> bool:
    return str(column.get("function")).startswith(_FUNCTION)
