"""The contents of documents: from the cache where a document has not changed, and from Omni where it has."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from ...errors import ApiError
from ...harvest import Harvest
from ..context import SourceContext
from .api import Listed, OmniApi
from .definitions import Contents
from .instance import Instance
from .options import Options

_PREFIX = "document:"
MAX_OUTAGES = 10  # documents in a row on which Omni failed every try
SAVE_EVERY = 1.0  # seconds; what an interrupted run can lose


class _Entry(msgspec.Struct):
    version: tuple[str, bool, str]  # when it was updated, whether it is a dashboard, and the dialect of its SQL
    read_at: float
    contents: Contents


class Library:
    def __init__(self, api: OmniApi, instance: Instance, options: Options, context: SourceContext) -> None:
        self._api, self._instance, self._options, self._context = api, instance, options, context
        self._entries: dict[str, _Entry] = {
            key.removeprefix(_PREFIX): entry for key, entry in context.cache.items(_PREFIX, _Entry)
        }
        self._errors: dict[str, ApiError] = {}
        self._outages = 0

    def update(self, documents: Sequence[Listed], harvest: Harvest) -> None:
        """Reads those that changed, and the few that were read longest ago, since not every edit shows in a listing."""
        changed = [document for document in documents if not self._is_current(document)]
        others = sorted(filter(self._is_current, documents), key=lambda one: self._entries[one.identifier].read_at)
        due = changed + others[: self._options.refresh]
        unsaved, saved_at = dict[str, _Entry](), time.monotonic()
        try:
            for document, entry in self._context.progress(self._fetched(due), "Reading documents", len(due)):
                self._entries[document.identifier] = unsaved[_PREFIX + document.identifier] = entry
                harvest.counts["documents_read"] += document.identifier not in self._errors
                if time.monotonic() - saved_at > SAVE_EVERY:
                    self._context.cache.put(unsaved)
                    unsaved, saved_at = {}, time.monotonic()
        finally:
            self._context.cache.put(unsaved)
        if harvest.complete and documents:  # an empty listing is more likely a fault, and reading all again takes long
            gone = self._entries.keys() - {document.identifier for document in documents}
            self._context.cache.drop([_PREFIX + identifier for identifier in gone])

    def contents(self, document: Listed) -> Contents | ApiError:
        entry = self._entries.get(document.identifier)
        return entry.contents if entry and self._is_current(document) else self._errors[document.identifier]

    def all_contents(self, documents: Sequence[Listed]) -> Iterator[Contents]:
        return (self._entries[one.identifier].contents for one in documents if one.identifier in self._entries)

    def _version(self, document: Listed) -> tuple[str, bool, str]:
        database = self._instance.database(document.connection_id)
        return document.updated_at, document.has_dashboard, database.engine.dialect if database else ""

    def _is_current(self, document: Listed) -> bool:
        entry = self._entries.get(document.identifier)
        return entry is not None and entry.version == self._version(document)

    def _fetched(self, documents: Sequence[Listed]) -> Iterator[tuple[Listed, _Entry]]:
        for document in documents:
            self._version(document)  # opens its warehouse, which only this thread may do
        pool = ThreadPoolExecutor(self._options.workers)
        try:
            for document, contents in zip(documents, pool.map(self._fetch, documents), strict=True):
                if isinstance(contents, Contents):
                    yield document, _Entry(self._version(document), time.time(), contents)
                    continue
                self._errors[document.identifier] = contents
                if self._is_current(document):  # it goes to the back of the queue, or it would hold up the others
                    yield document, msgspec.structs.replace(self._entries[document.identifier], read_at=time.time())
        finally:
            pool.shutdown(cancel_futures=True)

    def _fetch(self, document: Listed) -> Contents | ApiError:
        if self._outages >= MAX_OUTAGES:
            return ApiError("Omni keeps failing, so this run stopped reading documents. The next one carries on.")
        database = self._instance.database(document.connection_id)
        try:
            # Without a dialect, nothing tells a literal from a name, so no SQL is kept.
            contents = self._api.contents(document, database.redact if database else lambda _: "")
        except ApiError as error:
            self._outages += error.transient
            return error
        self._outages = 0
        return contents
