"""Omni leaves the views of an offloaded schema out of a model's YAML, unless that schema is asked for."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...errors import ApiError
from .api import OmniApi
from .definitions import IN_QUERY, Contents, Layer, Query, ViewDef
from .omni_sql import references
from .reading.model_yaml import ModelFiles


def read_files(api: OmniApi, model_id: str, used_views: set[str]) -> ModelFiles:
    """The model, with each offloaded schema that it or a document needs."""
    files = api.model(model_id)
    try:
        prefixes = _missing_prefixes(files.layer, used_views)
        unread = list(api.schemas(model_id)) if prefixes else []
        while schema := next((one for one in unread if _has_prefix(one, prefixes)), None):
            unread.remove(schema)
            more = api.model(model_id, includeSchemas=schema)
            layer = replace(files.layer, views=more.layer.views | files.layer.views)
            files, prefixes = (
                ModelFiles(layer, more.unreadable | files.unreadable),
                _missing_prefixes(layer, used_views),
            )
    except ApiError as error:
        if error.transient:
            raise
    return files  # a view that is still missing is reported wherever it is used


def views_in_document(contents: Contents) -> set[str]:
    names = [name for tile in contents.tiles for name in (*_in_query(tile.query), *tile.dashboard_filters)]
    return _views([*names, *_in_layer(contents.workbook)])


def _missing_prefixes(layer: Layer, used_views: set[str]) -> set[str]:
    """A view's name starts with its schema's."""
    needed = {name.partition("__")[0] for name in used_views | _views(_in_layer(layer)) if "__" in name}
    return needed - {name.partition("__")[0] for name in layer.views}


def _has_prefix(schema: str, prefixes: set[str]) -> bool:
    name = schema.lower().replace(".", "_").replace("-", "_")
    return any(prefix == name or prefix.endswith(f"_{name}") for prefix in prefixes)


def _views(names: Iterable[str]) -> set[str]:
    return {name.removeprefix(IN_QUERY).partition(".")[0] for name in names}


def _in_layer(layer: Layer) -> Iterator[str]:
    yield from _in_views(layer.views.values())
    yield from (view for join in layer.joins for view in join.aliases.values())
    for topic in layer.topics.values():
        yield from (topic.base_view or "", *topic.joined, *_in_views(topic.views.values()))


def _in_views(views: Iterable[ViewDef]) -> Iterator[str]:
    for view in views:
        yield from view.extends or ()
        if view.table:
            yield from _in_query(view.table.query or Query(sql=view.table.sql))
        for field in view.fields.values():
            yield from (name for name in (*references(field.sql or ""), *(field.filters or ())) if "." in name)


def _in_query(query: Query) -> Iterable[str]:
    return (query.table, *query.fields, *query.filters) if query.sql is None else references(query.sql)
