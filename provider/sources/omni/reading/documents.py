"""A document's contents, from whichever route gave them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from ....model import Problem
from .. import problems
from ..definitions import Contents, FieldDef, Join, Layer, Names, Table, Tile, ViewDef
from .model_json import read_layer
from .queries import Redact, controlled_fields, read_query
from .shapes import Json, key, keys, mapping, nodes, records, word, words

_WITHOUT_DATA = ("blank", "app")  # types of tile


class _Control(NamedTuple):
    """A dashboard's filter or switch. `tiles` holds False for a tile that it skips, or that tile's own field."""

    config: Json
    tiles: Mapping[str, Any]


def from_export(export: Json, redact: Redact) -> Contents:
    document, dashboard = mapping(export, "document"), mapping(export, "dashboard")
    collection, metadata = mapping(dashboard, "queryPresentationCollection"), mapping(dashboard, "metadata")
    pairs = (pair.partition(":") for pair in word(document.get("ephemeral") or dashboard.get("ephemeral")).split(","))
    tile_keys = {mini_id: tile_key for tile_key, _, mini_id in pairs if mini_id}
    presentations = {}
    for position, membership in enumerate(records(collection.get("queryPresentationCollectionMemberships")), 1):
        tile = mapping(membership, "queryPresentation")
        mini_id = word(tile.get("miniUuid"))
        tile_key = tile_keys.get(mini_id) or word(tile.get("queryIdentifierMapKey")) or mini_id or str(position)
        presentations[tile_key] = {**tile, "query": mapping(tile, "query", "queryJson")}
    tiles = _laid_out(presentations, mapping(collection, "filterConfig"), metadata, redact)
    query_models = mapping(export, "queryModels") if any(tile.query.sql is None for tile in tiles) else {}
    workbook = mapping(export, "workbookModel")
    return Contents(
        word(document.get("sharedModelId") or dashboard.get("sharedModelId") or workbook.get("base_model_id")),
        tiles,
        read_layer(workbook, redact),
        {model_id: read_layer(mapping(model), redact) for model_id, model in query_models.items()},
        _unread(presentations),
    )


def from_state(state: Json, redact: Redact) -> Contents:
    """From the v2 route, where a tile is on the dashboard if a container holds it."""
    presentations = mapping(state, "queryPresentations", "data")
    controls = [
        _Control(mapping(control, "config"), mapping(control, "map"))
        for control in mapping(state, "controls", "data").values()
    ]
    layout = list(nodes(state.get("containers")))
    placed = {word(node.get("attachedQueryKey")) for node in layout}
    placed |= {word(node.get("id")) for node in layout if node.get("type") == "query"}
    hidden = presentations.keys() - placed if placed & presentations.keys() else ()
    return Contents(
        word(state.get("modelId")), _tiles(presentations, controls, hidden, redact), gaps=_unread(presentations)
    )


def from_classic(answer: Json, redact: Redact, *, has_dashboard: bool) -> Contents:
    """From either v1 route. The model is the one that the tiles run on, which is usually the workbook's."""
    listed = records(answer.get("queryPresentations", answer.get("queries")))
    presentations = {
        word(one.get("queryIdentifierMapKey") or one.get("id") or position): one
        for position, one in enumerate(listed, 1)
    }
    model_ids = filter(None, (word(one.get("modelId")) for one in [answer, *(mapping(at, "query") for at in listed)]))
    tiles = _laid_out(presentations, mapping(answer, "filterConfig"), mapping(answer, "documentMetadata"), redact)
    gaps = _unread(presentations)
    if has_dashboard and "queryPresentations" not in answer:
        gaps += (problems.no_filters(),)
    elif mapping(answer, "filterConfig") and "tileFilterMap" not in mapping(answer, "documentMetadata"):
        gaps += (problems.no_filter_map(),)
    return Contents(next(model_ids, ""), tiles, gaps=gaps)


def _raw_query(presentation: Json, presentations: Json) -> Json:
    """A linked tile shows another tile's query in a chart of its own."""
    linked = word(presentation.get("sourceQueryPresentationKey"))
    return mapping(presentation, "query") or mapping(presentations, linked, "query")


def _unread(presentations: Json) -> tuple[Problem, ...]:
    return tuple(
        problems.no_query(word(one.get("name")) or tile_key, key(one.get("type")))
        for tile_key, one in zip(presentations, map(mapping, presentations.values()), strict=True)
        if key(one.get("type")) not in _WITHOUT_DATA and not _raw_query(one, presentations)
    )


def _laid_out(presentations: Json, filters: Json, metadata: Json, redact: Redact) -> tuple[Tile, ...]:
    by_tile = [*mapping(metadata, "tileFilterMap").items(), *mapping(metadata, "tileControlMap").items()]
    configs = filters | {word(control.get("id")): control for control in records(metadata.get("controls"))}
    controls = [
        _Control(mapping(config), {tile_key: chosen[name] for tile_key, chosen in by_tile if name in mapping(chosen)})
        for name, config in configs.items()
    ]
    return _tiles(presentations, controls, words(metadata.get("hiddenTiles")) or (), redact)


def _tiles(presentations: Json, controls: list[_Control], hidden: Iterable[str], redact: Redact) -> tuple[Tile, ...]:
    tiles = []
    for tile_key, presentation in presentations.items():
        presentation = mapping(presentation)
        raw = _raw_query(presentation, presentations)
        query = read_query(raw, redact)
        is_sql = presentation.get("type") == "sql" or (presentation.get("isSql") and raw.get("rewriteSql") is False)
        if is_sql and query.sql is None and raw:
            query = replace(query, sql="")  # withheld, and its fields only look like the model's
        if not query.fields and query.sql is None:
            continue
        applied = [] if tile_key in hidden else [one for one in controls if one.tiles.get(tile_key) is not False]
        tiles.append(
            Tile(
                tile_key,
                word(presentation.get("name")),
                replace(query, topic=query.topic or key(presentation.get("topicName"))),
                hidden=tile_key in hidden,
                query_model=word(raw.get("model_extension_id")),
                dashboard_filters=tuple(name for control in applied for name in _filtered(control, tile_key)),
                swaps=_swaps(applied),
            )
        )
    return tuple(tiles)


def _filtered(control: _Control, tile_key: str) -> Names:
    fields, own = controlled_fields(control.config), control.tiles.get(tile_key)
    return (key(own),) if fields and isinstance(own, str) else fields


def _swaps(controls: list[_Control]) -> dict[str, Names]:
    swaps: dict[str, Names] = {}
    for config, _ in controls:
        if config.get("type") in ("FIELD_SELECTION", "FIELD_PICKER"):
            field, options = key(config.get("field")), records(config.get("options"))
            swaps[field] = swaps.get(field, ()) + (keys([option.get("value") for option in options]) or ())
    return swaps


def redacted_layer(layer: Layer, redact: Redact) -> Layer:
    """A workbook's YAML model, fit for the cache."""

    def clean(sql: str | None) -> str | None:
        return sql and redact(sql)

    def field(one: FieldDef) -> FieldDef:
        duration = one.duration and tuple(map(redact, one.duration))
        return replace(one, sql=clean(one.sql), distinct_on=clean(one.distinct_on), duration=duration, description=None)

    def views(named: dict[str, ViewDef]) -> dict[str, ViewDef]:
        return {
            name: replace(
                view,
                table=replace(view.table or Table(), sql=clean(view.table.sql) if view.table else None),
                fields={field_name: field(one) for field_name, one in view.fields.items()},
                description=None,
            )
            for name, view in named.items()
        }

    def joins(listed: Iterable[Join]) -> tuple[Join, ...]:
        return tuple(replace(join, sql=redact(join.sql)) for join in listed)

    topics = {
        name: replace(
            topic,
            joins=topic.joins and joins(topic.joins),
            views=views(topic.views),
            conditions={option: redact(sql) for option, sql in topic.conditions.items()},
            shared={own: field(one) for own, one in topic.shared.items()},
            description=None,
        )
        for name, topic in layer.topics.items()
    }
    return Layer(views(layer.views), topics, joins(layer.joins))
