"""Wizard charts in both of their shapes, QL charts and editor charts."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, convert
from msgspec.structs import replace

from ....model import EdgeKind
from ....sql import redact
from ..dialects import dialect_of
from ..documents import EditorChart, QlChart, Update, Use, WizardChart
from ..masks import column_masks, masked
from .fields import RawField

T = TypeVar("T")

_QL_PARAMETER = re.compile(r"(\b(?:in|top)\s*)?\{\{[^{}]+\}\}", re.IGNORECASE)
_DECIDING_SLOTS = {"filters": EdgeKind.FILTER, "sort": EdgeKind.SORT}
_ACTIONS: dict[str, Literal["add", "update", "delete"]] = {"add": "add", "update": "update", "delete": "delete"}


class _Background(Struct, rename="camel"):
    enabled: bool | None = None
    color_field_guid: str | None = None


class _Item(Struct, rename={"dataset_id": "datasetId", "label": "fakeTitle", "background": "backgroundSettings"}):
    guid: str | None = None
    dataset_id: str | None = None
    title: str | None = None
    label: str | None = None
    type: str | None = None
    data_type: str | None = None
    source: str | None = None
    fields: "list[_Item] | None" = None  # of a hierarchy
    background: _Background | None = None
    disabled: Any = None


class _Slot(Struct):
    items: list[_Item]
    id: str | None = None


class _Common(Struct, kw_only=True):
    """The slots that the stored shape keeps apart from a visualization's placeholders."""

    colors: list[_Item] | None = None
    labels: list[_Item] | None = None
    shapes: list[_Item] | None = None
    tooltips: list[_Item] | None = None
    segments: list[_Item] | None = None
    sort: list[_Item] | None = None
    filters: list[_Item] | None = None


class _Visualization(Struct, rename="camel"):
    placeholders: list[_Slot] | None = None
    common_placeholders: _Common | None = None
    layers: "list[_Visualization] | None" = None


class _Update(Struct):
    action: str
    field: RawField | None = None


class _Guid(Struct):
    guid: str


class _LinkEnd(Struct):
    field: _Guid


class _Link(Struct):
    fields: dict[str, _LinkEnd]


class _Id(Struct):
    id: str


class _Sources(_Common, rename="camel"):
    datasets_ids: list[str] | None = None
    datasets: list[_Id] | None = None  # the first version embeds its datasets
    dataset: _Id | None = None
    updates: list[_Update] | None = None
    links: list[_Link] | None = None


class _StoredWizard(_Sources, kw_only=True):
    visualization: _Visualization
    sources: Any = None  # marks the shape of API version 3


class _SlottedWizard(Struct):
    sources: _Sources
    visualization: dict[str, Any]


class _QlConnection(Struct, rename="camel"):
    entry_id: str
    type: str


class _Ql(_Common, rename="camel"):
    connection: _QlConnection
    query_value: str | None = None
    chart_type: str | None = None
    visualization: _Visualization | None = None


class _Editor(Struct):
    meta: str | dict[str, Any] | None = None


class _EditorMeta(Struct):
    links: dict[str, Any] | None = None


Slots = Iterable[tuple[str, list[_Item]]]


def read_wizard_chart(data: Any) -> WizardChart:
    sources, slots = _either_shape(data)
    embedded = sources.datasets or ([sources.dataset] if sources.dataset else [])
    dataset_ids = sources.datasets_ids or [dataset.id for dataset in embedded]
    if not dataset_ids:
        raise ValueError("it names no dataset")
    updates = (
        Update(action, update.field.datasetId or "", update.field.definition())
        for update in sources.updates or ()
        if update.field and (action := _ACTIONS.get(update.action.partition("_")[0]))
    )
    return WizardChart(
        tuple(dataset_ids),
        _uses(slots, dataset_ids[0]),
        tuple(updates),
        tuple({dataset: end.field.guid for dataset, end in link.fields.items()} for link in sources.links or ()),
    )


def read_ql_chart(data: Any) -> QlChart:
    raw = _config(data, _Ql)
    dialect = dialect_of(raw.connection.type) if raw.chart_type in (None, "sql") else None
    # A parameter stands for a value, or for a list of them. IN and TOP need parentheses around it.
    sql = _QL_PARAMETER.sub(lambda match: f"{match[1]}('')" if match[1] else "''", raw.query_value or "")
    placed = raw.visualization and any(slot.items for slot in raw.visualization.placeholders or ())
    uses = _uses(_stored_slots(raw, raw.visualization), "") if raw.visualization and placed else ()
    # A column's guid is its name, with a suffix where the name repeats or the chart is old.
    uses = tuple(replace(use, title=use.title or use.guid) for use in uses)
    if not dialect:
        return QlChart(raw.connection.entry_id, "", uses)
    masks = column_masks([use.title for use in uses], sql, dialect)
    return masked(QlChart(raw.connection.entry_id, redact(sql, dialect), uses), masks)


def read_editor_chart(data: Any, links: dict[str, Any]) -> EditorChart:
    meta = convert(data, _Editor).meta
    declared = _decoded(meta, _EditorMeta).links if meta else None
    return EditorChart(tuple(sorted({link for link in (links | (declared or {})).values() if isinstance(link, str)})))


def _config(data: Any, kind: type[T]) -> T:
    """The store keeps a chart's config as JSON text under `shared`."""
    return _decoded(convert(data, dict[str, Any]).get("shared", data), kind)


def _decoded(value: Any, kind: type[T]) -> T:
    return msgspec.json.decode(value, type=kind) if isinstance(value, str) else convert(value, kind)


def _either_shape(data: Any) -> tuple[_Sources, Slots]:
    stored = _config(data, _StoredWizard)
    if stored.sources is None:
        return stored, _stored_slots(stored, stored.visualization)
    slotted = _config(data, _SlottedWizard)
    if not (slots := list(_named_slots(slotted.visualization))):
        raise ValueError("its visualization has no slots")
    return slotted.sources, [*slots, ("filters", slotted.sources.filters or [])]


def _stored_slots(common: _Common, visualization: _Visualization) -> Slots:
    if visualization.placeholders is None and not visualization.layers:
        raise ValueError("its visualization has no placeholders")
    for layer in visualization.layers or [visualization]:
        yield from ((slot.id or "", slot.items) for slot in layer.placeholders or ())
        # In a chart with layers, the outer colours and the like are left over from editing, and are not drawn.
        own = layer.common_placeholders or common
        yield from ((name, getattr(own, name) or []) for name in ("colors", "labels", "shapes", "tooltips", "filters"))
        yield "sort", (common.sort if own.sort is None else own.sort) or []
    yield "segments", common.segments or []
    yield "filters", common.filters or []


def _named_slots(visualization: dict[str, Any]) -> Slots:
    for layer in [visualization, *convert(visualization.get("layers") or [], list[dict[str, Any]])]:
        for name, slot in layer.items():
            if isinstance(slot, dict) and "items" in slot:
                yield name, convert(slot, _Slot).items


def _uses(slots: Slots, default_dataset: str) -> tuple[Use, ...]:
    uses: dict[tuple[str, str, EdgeKind], Use] = {}
    for slot, items in slots:
        for item in items:
            for use in _uses_of(item, _DECIDING_SLOTS.get(slot, EdgeKind.IDENTITY), default_dataset):
                uses.setdefault((use.dataset_id, use.guid, use.kind), use)
    return tuple(uses.values())


def _uses_of(item: _Item, kind: EdgeKind, default_dataset: str) -> Iterator[Use]:
    dataset_id = item.dataset_id or default_dataset
    if item.data_type == "hierarchy":
        for level in item.fields or ():
            yield from _uses_of(level, kind, dataset_id)
    elif item.guid and item.type != "PSEUDO" and not (item.disabled and kind is EdgeKind.FILTER):
        title = item.title or ""
        if item.source and item.source in title and not item.source.isidentifier():
            title = ""  # perhaps an expression with literals, which only the dataset can tell
        yield Use(dataset_id, item.guid, kind, title, item.label or "", item.data_type or "")
    background = item.background
    if kind is EdgeKind.IDENTITY and background and background.enabled and background.color_field_guid:
        yield Use(dataset_id, background.color_field_guid)
