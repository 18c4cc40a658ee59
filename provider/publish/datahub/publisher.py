"""Reads what DataHub holds for a batch of datasets, and proposes the difference. Warehouse tables get only lineage."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from ...hooks.datahub import DataHubHook
from ...model import WAREHOUSE_KINDS, DatasetId
from ...project import Project
from ...store import graph
from ...store.outbox import Outbox
from ...store.rows import batches
from ..endpoint import Endpoint
from ..sending import Postponed
from ..targets import Target, deliver_by_dataset
from .aspects import Json, aspects_to_read, bi_aspects, container_aspects
from .lineage import lineage_patch
from .options import Options
from .urns import Urns, entity_type

Hook = DataHubHook
DATASETS_PER_READ = 500
_SHARED_URN = "A table in another warehouse has the same URN. Give each warehouse its own `platform_instance`."
PROPOSALS_PER_WRITE = 200  # as DataHub's own client sends them


def deliver(options: Options, project: Project, datahub: Endpoint, outbox: Outbox) -> None:
    settings = {project.warehouses.named(name).namespace: urns for name, urns in options.warehouses.items()}
    deliver_by_dataset(outbox, _Run(project, datahub, Urns(options.env, settings)).reconcile, DATASETS_PER_READ)


class _Run:
    def __init__(self, project: Project, datahub: Endpoint, urns: Urns) -> None:
        self._project, self._datahub, self._urns = project, datahub, urns
        self._sent_containers: set[str] = set()

    def reconcile(self, targets: Sequence[Target], memos: Mapping[DatasetId, Any]) -> dict[DatasetId, Any]:
        """A dataset's memo is its folder, whose containers may have to go when it leaves them."""
        ambiguous = dict.fromkeys(self._sharing_a_urn(targets), Postponed(_SHARED_URN))
        targets = [target for target in targets if target.dataset.id not in ambiguous]
        held, containers = self._read(targets), dict[str, list[Json]]()
        proposals: list[Json] = []
        for target in targets:
            last_folder = tuple(memos.get(target.dataset.id) or ())
            proposals += self._proposals(target, held.get(self._urns.of(target.dataset), {}), last_folder)
            if target.dataset.kind not in WAREHOUSE_KINDS:
                containers |= self._containers(target, last_folder)
        first = [proposal for urn in containers.keys() - self._sent_containers for proposal in containers[urn]]
        for batch in batches([*first, *proposals], PROPOSALS_PER_WRITE):
            body = {"proposals": batch, "async": "false"}
            self._datahub.write("POST", "/aspects", body, {"action": "ingestProposalBatch"})
        self._sent_containers |= containers.keys()
        # One that has left all folders stays in its last container, so that is still the one to remember.
        return {it.dataset.id: it.dataset.folder or memos.get(it.dataset.id) for it in targets} | ambiguous

    def _sharing_a_urn(self, targets: Sequence[Target]) -> set[DatasetId]:
        """Tables whose URN also stands for a written table in another warehouse. The two would undo each other."""
        tables = [target.dataset for target in targets if target.dataset.kind in WAREHOUSE_KINDS]
        with self._project.store.reading() as connection:
            namespaces = graph.namespaces(connection)
            twins = {
                twin.id: table.id
                for table in tables
                for twin in (replace(table, id=DatasetId(other, table.id.name)) for other in namespaces)
                if twin.id != table.id and self._urns.of(twin) == self._urns.of(table)
            }
            return {twins[derivation.output] for _, derivation in graph.writers(connection, twins)}

    def _read(self, targets: Sequence[Target]) -> dict[str, dict[str, Json]]:
        """Aspects by URN and name."""
        asked = defaultdict[str, list[Json]](list)
        for dataset in (target.dataset for target in targets):
            aspects = {aspect: Json() for aspect in aspects_to_read(dataset)}
            asked[entity_type(dataset)].append({"urn": self._urns.of(dataset), **aspects})
        names = {name for body in asked.values() for entity in body for name in entity} - {"urn"}
        return {
            entity["urn"]: {aspect: entity[aspect]["value"] for aspect in names & entity.keys()}
            for kind, body in asked.items()
            for entity in self._datahub.read(f"/openapi/v3/entity/{kind}/batchGet", body=body)
        }

    def _proposals(self, target: Target, held: Mapping[str, Json], last_folder: tuple[str, ...]) -> Iterator[Json]:
        urn, kind = self._urns.of(target.dataset), entity_type(target.dataset)
        if target.dataset.kind not in WAREHOUSE_KINDS:
            aspects = bi_aspects(target, held, self._urns, last_folder)
            yield from (_proposal(urn, name, value) for name, value in aspects if value != held.get(name))
        if kind == "dataset" and (patch := lineage_patch(target, held.get("upstreamLineage", {}), self._urns)):
            yield _proposal(urn, "upstreamLineage", patch)

    def _containers(self, target: Target, last_folder: tuple[str, ...]) -> dict[str, list[Json]]:
        dataset, proposals = target.dataset, {}
        folders = _with_parents(dataset.folder if target.live else ())
        for folder in folders:
            urn = self._urns.container(dataset, folder)
            proposals[urn] = [_proposal(urn, *aspect) for aspect in container_aspects(dataset, folder, self._urns)]
        for folder in _with_parents(last_folder) - folders:
            if (dataset.id.namespace, folder) not in self._folders_in_use:
                urn = self._urns.container(dataset, folder)
                proposals[urn] = [_proposal(urn, "status", {"removed": True})]
        return proposals

    @cached_property
    def _folders_in_use(self) -> set[tuple[str, tuple[str, ...]]]:
        with self._project.store.reading() as connection:
            placed = graph.described_datasets(connection)
            return {(dataset.id.namespace, folder) for dataset in placed for folder in _with_parents(dataset.folder)}


def _with_parents(folder: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {folder[: depth + 1] for depth in range(len(folder))}


def _proposal(urn: str, aspect: str, value: Json | list[Json]) -> Json:
    patch = isinstance(value, list)
    return {
        "entityType": urn.split(":")[2],
        "entityUrn": urn,
        "changeType": "PATCH" if patch else "UPSERT",
        "aspectName": aspect,
        # Rest.li reads this string as bytes, so it must be ASCII.
        "aspect": {"value": json.dumps(value), "contentType": f"application/{'json-patch+' if patch else ''}json"},
    }
