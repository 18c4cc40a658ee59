"""The documents that earlier runs have read, and those of this run until they are fit for the store."""

from collections.abc import Callable, Collection

from msgspec import Struct
from msgspec.structs import replace

from ...store.cache import Cache
from .documents import DatasetDocument, Document
from .entries import Entry
from .masks import Masks, masked

_PREFIX = "entry/1/"  # the number changes with what a document holds


class Kept(Struct):
    revision: str
    entry: Entry  # enough of it to ask whether it is still there
    document: Document


class Library:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self.kept: dict[str, Kept] = {kept.entry.entry_id: kept for _, kept in cache.items(_PREFIX, Kept)}
        self._unsaved: set[str] = set()
        self._newly_masked: set[str] = set()

    def add(self, entry: Entry, document: Document) -> None:
        if isinstance(document, DatasetDocument):
            # Earlier masks stay: a field keeps its guid when its column is given an alias.
            before = self._masks(entry.entry_id)
            document = masked(document, before | document.masks)
            if document.masks != before:
                self._newly_masked.add(entry.entry_id)
        stub = Entry(
            entry.entry_id, entry.scope, entry.type, entry.title, published_id=entry.published_id,
            workbook_id=entry.workbook_id, collection_id=entry.collection_id,
        )  # fmt: skip
        self.kept[entry.entry_id] = Kept(entry.revision, stub, document)
        self._unsaved.add(entry.entry_id)

    def drop(self, ids: Collection[str]) -> None:
        self._cache.drop(_PREFIX + entry_id for entry_id in ids)
        for entry_id in ids:
            del self.kept[entry_id]

    def save(self, is_awaited: Callable[[str], bool]) -> None:
        """A chart or dashboard waits for its datasets, since only they know which of its names hold literals."""
        if newly_masked := self._newly_masked:
            self._unsaved |= {
                at for at, kept in self.kept.items() if newly_masked.intersection(kept.document.datasets())
            }
            newly_masked.clear()
        ready = {at for at in self._unsaved if not any(map(is_awaited, self.kept[at].document.datasets()))}
        for entry_id in ready:
            kept = self.kept[entry_id]
            if masks := {key: safe for one in kept.document.datasets() for key, safe in self._masks(one).items()}:
                self.kept[entry_id] = replace(kept, document=masked(kept.document, masks))
        if ready:
            self._cache.put({_PREFIX + entry_id: self.kept[entry_id] for entry_id in sorted(ready)})
            self._unsaved -= ready

    def _masks(self, entry_id: str) -> Masks:
        kept = self.kept.get(entry_id)
        return kept.document.masks if kept and isinstance(kept.document, DatasetDocument) else {}
