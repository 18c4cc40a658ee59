"""Reads every shared model, and the documents that changed, then works out the lineage of all of them."""

from collections import defaultdict
from functools import cache

from msgspec.structs import replace

from ...api_client import ApiError
from ...harvest import Harvest
from ...hooks.omni import OmniHook
from ..context import SourceContext
from . import problems
from .api import Listed, OmniApi
from .dashboards import add_document, document_origin
from .field_types import add_types
from .instance import Instance
from .library import Library
from .options import Options
from .resolving.resolver import Resolver
from .semantic import add_model

MAX_NAMED = 100  # filtered documents in the report


def harvest(options: Options, context: SourceContext) -> Harvest:
    hook, result = OmniHook(options.conn_id), Harvest()
    base_url = hook.base_url
    with hook.get_conn(options) as client:
        api = OmniApi(client, base_url, options.page_size)
        instance = Instance(api, base_url, options, context, result)
        models = list(instance.admitted_models())
        if options.field_types:
            add_types(models, api, context.cache, refresh=options.refresh > 0)
        for model in context.progress(models, "Resolving models", len(models)):
            add_model(model, base_url, result)
        _add_documents(api, instance, options, context, result)
        result.details["calls"] = client.calls()
    result.counts["requests"] = sum(int(endpoint["calls"]) for endpoint in result.details["calls"].values())
    if not options.column_lineage:
        for found in result.found.values():
            found.derivations = [replace(one, edges=frozenset(), expressions={}) for one in found.derivations]
    return result


def _add_documents(api: OmniApi, instance: Instance, options: Options, context: SourceContext, result: Harvest) -> None:
    documents = _list_documents(api, options, result)
    schedules = _list_schedules(api, context, result)
    library = Library(api, instance, options, context)
    library.update(documents, result)
    if result.complete:
        library.keep_only(documents)

    @cache
    def resolver(model_id: str, connection_id: str) -> Resolver | ApiError:
        model = instance.model(model_id, connection_id)
        return model if isinstance(model, ApiError) else Resolver(model, to_views=True)

    for document in context.progress(documents, "Resolving documents", len(documents)):
        contents = library.contents(document)
        if isinstance(contents, ApiError):
            _spare(document, contents, result)
        elif isinstance(shared := resolver(contents.model_id, document.connection_id), ApiError):
            _spare(document, shared, result)
        else:
            add_document(shared, document, contents, schedules.get(document.identifier, ()), result)


def _spare(document: Listed, error: ApiError, result: Harvest) -> None:
    problem = problems.unreadable(f"the document {document.name} ({document.identifier})", error)
    result.spare(document_origin(document.identifier), problem)
    if error.transient:
        result.failure = result.failure or str(problem)


def _list_documents(api: OmniApi, options: Options, result: Harvest) -> list[Listed]:
    listed = {}
    try:
        for document in api.documents(options.include_deleted):
            listed[document.identifier] = document
    except ApiError as error:
        problem = problems.unlisted("Omni's documents", error, "Nothing was retired.")
        result.problems.append(problem)
        result.complete, result.failure = False, str(problem)
    admitted, filtered = [], []
    for document in listed.values():
        path = "/".join([*document.folder, document.name])
        is_wanted = (document.has_dashboard or options.include_workbooks) and (
            options.include_deleted or not document.deleted
        )
        if is_wanted and options.documents.admit(document.name, document.identifier, path):
            admitted.append(document)
        else:
            filtered.append(path)
    if filtered:
        result.counts["documents_filtered"] = len(filtered)
        result.details["filtered_documents"] = filtered[:MAX_NAMED]
    return admitted


def _list_schedules(api: OmniApi, context: SourceContext, result: Harvest) -> dict[str, list[str]]:
    """They say nothing of lineage, so a failure only leaves them as they were."""
    schedules = defaultdict(list)
    try:
        for identifier, description in sorted(set(api.schedules())):
            schedules[identifier].append(description)
    except ApiError as error:
        result.details["schedules"] = str(error)
        return context.cache.get("schedules", dict[str, list[str]]) or {}
    context.cache.put({"schedules": schedules})
    return schedules
