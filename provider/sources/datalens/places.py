"""Where entries lie, in collections, workbooks or folders, and which of them are in scope."""

from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from .api import Container, DataLensApi
from .entries import Entry
from .options import Options


class Place(NamedTuple):
    collections: tuple[str, ...]  # outermost first
    folder: tuple[str, ...]  # the collections, then the workbook; or the path in an installation with folders
    is_known: bool = True  # False if the account may not see some of what lies above

    def admitted(self, options: Options) -> bool | None:
        """None if that depends on a collection which the account may not see."""
        paths = accumulate(self.collections, "{}/{}".format)
        names = {*self.collections, *paths} or {""}
        patterns = options.collections
        if not patterns.model_copy(update={"allow": ("*",)}).admit(*names):
            return False
        admitted = patterns.admit(*names) and bool(self.collections or not options.only_dashboards_in_collections)
        return admitted if self.is_known or (admitted and not patterns.deny) else None


class Places:
    def __init__(self, api: DataLensApi, entries: Collection[Entry]) -> None:
        workbooks = api.containers("workbook", {entry.workbook_id for entry in entries if entry.workbook_id})
        self._collections: dict[str, Container] = {}
        self._of_workbook: dict[str, Place] = {}
        holders: list[Entry | Container] = [*entries, *workbooks.values()]
        level, asked = {holder.collection_id for holder in holders if holder.collection_id}, set[str]()
        while level := level - asked:
            asked |= level
            found = api.containers("collection", level)
            self._collections |= found
            level = {collection.parent_id for collection in found.values() if collection.parent_id}
        for workbook_id, workbook in workbooks.items():
            place = self._of_collection(workbook.collection_id)
            self._of_workbook[workbook_id] = place._replace(folder=(*place.folder, workbook.title))

    def of(self, entry: Entry) -> Place:
        if entry.workbook_id:
            known = self._of_workbook.get(entry.workbook_id)
            return known or Place((), (entry.workbook_title or entry.workbook_id,), is_known=False)
        if entry.collection_id:
            return self._of_collection(entry.collection_id)
        return Place((), tuple(filter(None, (entry.key or "").split("/")[:-1])))

    def _of_collection(self, collection_id: str | None) -> Place:
        titles: dict[str, str] = {}
        while collection_id in self._collections and collection_id not in titles:
            collection = self._collections[collection_id]
            titles[collection_id], collection_id = collection.title, collection.parent_id
        path = tuple(reversed(titles.values()))
        return Place(path, path, is_known=not collection_id)
