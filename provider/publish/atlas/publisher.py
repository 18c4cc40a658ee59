"""Datasets first, then one process for each derivation, then what is retired."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...hooks.atlas import AtlasHook
from ...model import Dataset, DatasetId, DatasetKind, Derivation
from ...project import Project
from ...store import graph
from ...store.outbox import Change, Outbox
from ...store.rows import batches, digest, encode
from ..endpoint import Endpoint
from ..sending import Postponed, Sender
from . import types
from .client import Atlas
from .entities import CREATED_BY, Request, process_name
from .naming import Name, Naming
from .options import Options

Hook = AtlasHook
Tagging = tuple[str, Name]  # a classification, and the entity that has it


def deliver(options: Options, project: Project, endpoint: Endpoint, outbox: Outbox) -> None:
    clusters = {project.warehouses.named(name).namespace: cluster for name, cluster in options.warehouses.items()}
    run = _Run(options, Naming(options.metadata_namespace, clusters, options.classifications), Atlas(endpoint), outbox)
    if not outbox.backlog():
        return
    types.ensure_types(endpoint, types.DEFINITIONS)
    with Sender(outbox) as sender:
        for datasets in outbox.datasets():
            run.look_up(change.value for change in datasets)
            for some in batches(datasets, options.batch_size):
                sender.send_together(some, lambda change: change.value.id.name, run.send_datasets)
        for derivations in outbox.derivations():
            run.load(set().union(*(change.value.datasets() for change in derivations)))
            for more in batches(derivations, options.batch_size):
                sender.send_together(more, lambda change: change.value.origin, run.send_processes)
        for derivations in outbox.derivations(retired=True):
            for derivation in derivations:
                sender.send_together([derivation], lambda change: change.value.origin, run.delete_processes)
        for datasets in outbox.datasets(retired=True):
            for dataset in datasets:
                sender.send_together([dataset], lambda change: change.value.id.name, run.delete_datasets)


class _Run:
    def __init__(self, options: Options, naming: Naming, atlas: Atlas, outbox: Outbox) -> None:
        self._options, self._naming, self._atlas, self._outbox = options, naming, atlas, outbox
        self._known: dict[DatasetId, Dataset] = {}
        self._classification_types: set[str] = set()

    def look_up(self, datasets: Iterable[Dataset]) -> None:
        names = set()
        for dataset in datasets:
            names |= {self._naming.dataset(dataset), self._naming.database(dataset)}
            if "atlas_type" in dataset.properties:  # it does not own its fields, so they do not come with it
                names |= {self._naming.field(dataset, field.name) for field in dataset.fields}
        self._atlas.look_up(set(filter(None, names)))

    def load(self, wanted: set[DatasetId]) -> None:
        with self._outbox.store.reading() as connection:
            found = graph.last_described(connection, wanted)
        self._known = {it: found[it][0] if it in found else Dataset(it, DatasetKind.TABLE) for it in wanted}
        self.look_up(self._known.values())

    def send_datasets(self, changes: Sequence[Change[Dataset]]) -> dict[int, Any]:
        """A dataset's memo lists the classifications that were added from here: only those may be removed."""
        request = self._request()
        for change in changes:
            request.add_dataset(change.value)
        self._atlas.upsert(list(request.entities.values()))
        for change in changes:
            self._delete_dropped_fields(change.value)

        held, results, additions = self._atlas.held, dict[int, Any](), defaultdict[str, list[Name]](list)
        for change in changes:
            wanted = set(self._taggings(change.value))
            before = {(tag, Name(*name)) for tag, name in change.memo or ()}
            for tag, name in sorted(before - wanted):
                if name in held and tag in held[name].classifications:
                    self._atlas.declassify(tag, name)
            new = {(tag, name) for tag, name in wanted if name in held and tag not in held[name].classifications}
            for tag, name in sorted(new):
                additions[tag].append(name)
            change.memo = sorted(before & wanted | new) or None
            lacking = sorted({name for _, name in wanted if name not in held})
            results[change.id] = _waiting_for(lacking, change.memo) if lacking else change.memo
        if additions:
            self._outbox.remember(changes)  # first, or after a kill they would look like a steward's
            types.ensure_types(
                self._atlas.endpoint, types.classification_types(additions.keys() - self._classification_types)
            )
            self._classification_types |= additions.keys()
            for tag, names in additions.items():
                self._atlas.classify(tag, names)
        return results

    def send_processes(self, changes: Sequence[Change[Derivation]]) -> dict[int, Any]:
        """One that lacks a Hive entity goes with the rest of its edges, and again when the entity has come."""
        request, results = self._request(), {}
        for change in changes:
            process = (change.source, change.value, self._known)
            lacking = self._request().add_process(*process) if change.memo else []
            if change.memo != _state(change, lacking):
                lacking = request.add_process(*process)
            if lacking:
                results[change.id] = _waiting_for(lacking, _state(change, lacking))
        self._atlas.upsert(list(request.entities.values()))
        return results

    def delete_processes(self, changes: Sequence[Change[Derivation]]) -> dict[int, Any]:
        for change in changes:
            self._atlas.delete(process_name(change.source, change.value))
        return {}

    def delete_datasets(self, changes: Sequence[Change[Dataset]]) -> dict[int, Any]:
        """One that a derivation still names stays, and so does any that is another tool's."""
        for dataset in (change.value for change in changes):
            with self._outbox.store.reading() as connection:
                in_use = any(graph.readers(connection, dataset.id)) or any(graph.writers(connection, [dataset.id]))
            if (name := self._naming.dataset(dataset)).ours and not in_use:
                self._atlas.delete(name)
        return {}

    def _request(self) -> Request:
        return Request(self._naming, self._atlas.held, self._options.create_missing)

    def _delete_dropped_fields(self, dataset: Dataset) -> None:
        name, held = self._naming.dataset(dataset), self._atlas.held
        if name.ours and dataset.fields:
            lasting = {self._naming.field(dataset, field.name) for field in dataset.fields}
            for child in sorted(set(held[name].children) - lasting):
                if child in held and held[child].attributes.get("createdBy") == CREATED_BY:
                    self._atlas.delete(child)

    def _taggings(self, dataset: Dataset) -> Iterator[Tagging]:
        naming = self._naming
        yield from ((naming.classification(tag), naming.dataset(dataset)) for tag in dataset.tags)
        for field in dataset.fields:
            yield from ((naming.classification(tag), naming.field(dataset, field.name)) for tag in field.tags)


def _state(change: Change[Derivation], lacking: Sequence[Name]) -> str:
    return digest(encode([change.revision, lacking]))


def _waiting_for(lacking: Sequence[Name], memo: Any) -> Postponed:
    names = ", ".join(f"{name.type} {name.qualified}" for name in lacking[:3])
    return Postponed(f"Atlas has no {names}. Check `metadata_namespace`, or set `create_missing`.", memo)
