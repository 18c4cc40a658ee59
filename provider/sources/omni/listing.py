"""The documents in scope, with the names of their folders and their schedules."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ...errors import ApiError
from ...harvest import Harvest
from ...store.cache import Cache
from . import problems
from .api import Listed, OmniApi
from .options import Options

MAX_NAMED = 100  # filtered documents in the report
Pairs = list[tuple[str, str]]


def list_documents(api: OmniApi, options: Options, cache: Cache, harvest: Harvest) -> list[Listed]:
    listed = {}
    try:
        for document in api.documents(options.include_deleted):
            listed[document.identifier] = document
    except ApiError as error:
        problem = problems.unlisted("Omni's documents", error, "Nothing was retired.")
        harvest.problems.append(problem)
        harvest.complete, harvest.failure = False, str(problem)
    is_nested = any(len(document.folder) > 1 for document in listed.values())
    folders = dict(_remembered("folders", api.folders, cache, harvest)) if is_nested else {}
    schedules = defaultdict(list)
    for identifier, description in _remembered("schedules", api.schedules, cache, harvest):
        schedules[identifier].append(description)

    admitted, filtered = [], []
    for document in listed.values():
        parts = document.folder
        parents = (folders.get("/".join(parts[:depth]), part) for depth, part in enumerate(parts[:-1], 1))
        document = document._replace(folder=(*parents, *parts[-1:]), schedules=tuple(schedules[document.identifier]))
        path = "/".join([*document.folder, document.name])
        if _is_wanted(document, options) and options.documents.admit(document.name, document.identifier, path):
            admitted.append(document)
        else:
            filtered.append(path)
    if filtered:
        harvest.counts["documents_filtered"] = len(filtered)
        harvest.details["filtered_documents"] = filtered[:MAX_NAMED]
    return admitted


def _is_wanted(document: Listed, options: Options) -> bool:
    return (document.has_dashboard or options.include_workbooks) and (options.include_deleted or not document.deleted)


def _remembered(name: str, listing: Callable[[], Iterable[tuple[str, str]]], cache: Cache, harvest: Harvest) -> Pairs:
    """A listing that says nothing of lineage, so that a failure only leaves it as it was."""
    try:
        pairs = sorted(set(listing()))
    except ApiError as error:
        harvest.problems.append(problems.unlisted(f"Omni's {name}", error, "They stay as they were last listed."))
        return cache.get(name, Pairs) or []
    cache.put({name: pairs})
    return pairs
