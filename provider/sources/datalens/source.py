"""Lists an installation, reads what changed, and resolves all of it again from the cached documents."""

from collections.abc import Iterator

from ...errors import suggestion
from ...harvest import Harvest
from ...hooks.datalens import DataLensHook
from ...model import Dataset, DatasetKind, Problem
from ..context import SourceContext
from .access import Access
from .documents import WizardChart
from .entries import SCOPES, Entry, Kind
from .inventory import Inventory
from .lineage.draft import Draft
from .lineage.graph import Graph
from .options import Options
from .owners import owner_names, user_id
from .places import Places

_ROUTES = {Kind.DATASET: "datasets/", Kind.WIZARD: "wizard/", Kind.QL: "ql/", Kind.EDITOR: "editor/"}


def harvest(options: Options, context: SourceContext) -> Harvest:
    result = Harvest()
    with DataLensHook(options.conn_id, options).get_conn() as api:
        inventory = Inventory(api, context)
        inventory.list_entries()
        places = Places(api, inventory.entries.values())
        entries = inventory.load(_chosen(inventory, places, options, result))
        owners = owner_names(api, context.cache, entries)
    graph = Graph(api.access.namespace, inventory, options.connections, context)
    for entry in context.progress(entries, "Tracing entries", len(entries)):
        problem, document = inventory.unread.get(entry.entry_id), inventory.document(entry.entry_id)
        if problem and entry.kind is Kind.CONNECTION:
            result.problems.append(problem)
        elif problem:
            result.spare(entry.origin, problem)
        elif document and entry.kind is not Kind.CONNECTION:
            draft = graph.draft(entry)
            result.spared.pop(entry.origin, None)  # its scope was in doubt, but something in scope needs it
            dataset = _dataset(draft, document.description, api.access, places, owners)
            result.add(
                entry.origin, dataset, *([draft.derivation()] if draft.inputs or draft.edges else draft.problems)
            )
            result.counts[f"{dataset.kind}_entries"] += 1
            if isinstance(document, WizardChart):
                result.counts["field_uses"] += len({(use.dataset_id, use.guid) for use in document.uses})
    result.problems += _unused_overrides(inventory, options)
    result.details["requests"] = calls = api.client.calls()
    result.counts.update(fetched=inventory.fetched, requests=sum(int(at["calls"]) for at in calls.values()))
    return result


def _chosen(inventory: Inventory, places: Places, options: Options, result: Harvest) -> Iterator[str]:
    """The entries in scope. Those whose scope cannot be told are spared."""
    for entry in inventory.entries.values():
        if entry.kind is Kind.CONNECTION or (options.only_dashboards_in_collections and entry.scope != "dash"):
            continue
        admitted = places.of(entry).admitted(options)
        if admitted:
            yield entry.entry_id
        elif admitted is None:
            message = "It lies in a workbook or collection that the account may not see, so its scope is unknown."
            result.spare(entry.origin, entry.problem("forbidden", message, "Give the account the viewer role there."))


def _dataset(draft: Draft, description: str, access: Access, places: Places, owners: dict[str, str]) -> Dataset:
    entry: Entry = draft.entry
    owner = owners.get(user_id(entry))
    return Dataset(
        draft.id,
        DatasetKind(SCOPES[entry.scope]),
        tuple(draft.fields.values()),
        entry.title,
        description,
        access.link(_ROUTES.get(entry.kind, "") + entry.entry_id),
        (owner,) if owner else (),
        places.of(entry).folder,
        properties=draft.properties | ({"chart_type": entry.type} if entry.scope == "widget" and entry.type else {}),
    )


def _unused_overrides(inventory: Inventory, options: Options) -> Iterator[Problem]:
    titles = {entry.title for entry in inventory.entries.values() if entry.kind is Kind.CONNECTION}
    documents = filter(None, map(inventory.document, inventory.entries)) if options.connections else ()
    known = {*map(str.casefold, titles), *inventory.entries, *(one for used in documents for one in used.needs())}
    for name in options.connections:
        if name.casefold() not in known:
            message = f"`connections` names {name!r}, but DataLens lists no such connection."
            yield Problem("unknown_connection", message, suggestion(name, titles))
