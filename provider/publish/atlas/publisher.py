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
_STILL_NAMED = "{} is gone, but a derivation still names it. Atlas keeps it until none does."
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

        held, results, additions = self._atlas.held, dict[int, Any](), defaultdict[str, list[Name]](list)
        for change in changes:
            wanted = set(self._taggings(change.value))
            before = {(tag, Name(*name)) for tag, name in change.memo or ()}
            self._declassify(before - wanted)
            new = {(tag, name) for tag, name in wanted if name in held and tag not in held[name].classifications}
            for tag, name in sorted(new):
                additions[tag].append(name)
            change.memo = sorted(before & wanted | new) or None
            lacking = sorted({name for _, name in wanted if name not in held})
            results[change.id] = _waiting_for(lacking, change.memo) if lacking else change.memo
            if not self._delete_dropped_fields(change.value):
                results[change.id] = Postponed(_STILL_NAMED.format("A column"), change.memo)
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
        """Only what is ours goes: the table stays if it is another tool's, or holds another writer's columns."""
        results, held = {}, self._atlas.held
        self.look_up(change.value for change in changes)
        for change in changes:
            self._declassify({(tag, Name(*name)) for tag, name in change.memo or ()})
            if not (name := self._naming.dataset(change.value)).ours or name not in held:
                continue
            if self._derivations_of(change.value):
                results[change.id] = Postponed(_STILL_NAMED.format("It"))
                continue
            own = self._own_fields(name)
            for doomed in own if set(held[name].children) - set(own) else [name]:
                self._atlas.delete(doomed)
        return results

    def _request(self) -> Request:
        return Request(self._naming, self._atlas.held, self._options.create_missing)

    def _declassify(self, taggings: set[Tagging]) -> None:
        for tag, name in sorted(taggings):
            if name in self._atlas.held and tag in self._atlas.held[name].classifications:
                self._atlas.declassify(tag, name)

    def _delete_dropped_fields(self, dataset: Dataset) -> bool:
        """Whether all are gone. One that an edge still names stays, or its lineage would not come back with it."""
        name = self._naming.dataset(dataset)
        lasting = {self._naming.field(dataset, field.name) for field in dataset.fields}
        if not (dropped := set(self._own_fields(name)) - lasting if name.ours and lasting else set()):
            return True
        named = set()
        for derivation in self._derivations_of(dataset):
            for source, source_field, target_field, _ in derivation.edges:
                ends = [(source, source_field), (derivation.output, target_field)] if target_field else []
                named |= {self._naming.field(dataset, field) for owner, field in ends if owner == dataset.id}
        for field in sorted(dropped - named):
            self._atlas.delete(field)
        return not dropped & named

    def _own_fields(self, name: Name) -> list[Name]:
        held = self._atlas.held
        return [it for it in held[name].children if it in held and held[it].attributes.get("createdBy") == CREATED_BY]

    def _derivations_of(self, dataset: Dataset) -> list[Derivation]:
        with self._outbox.store.reading() as connection:
            found = [*graph.readers(connection, dataset.id), *graph.writers(connection, [dataset.id])]
        return [derivation for _, derivation in found]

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
