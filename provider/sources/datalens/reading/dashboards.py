"""A dashboard's tabs, with their charts and selectors."""

from typing import Any

from msgspec import Struct, convert

from ....model import EdgeKind
from ..documents import Dashboard, Tab, Use


class _Reference(Struct, rename="camel"):
    chart_id: str | None = None
    dataset_id: str | None = None
    dataset_field_id: str | None = None


class _Selector(Struct, rename="camel"):
    source_type: str
    source: _Reference


class _SelectorGroup(Struct):
    group: list[_Selector]


class _Slot(Struct, rename="camel"):
    chart_id: str


class _Widget(Struct):
    tabs: list[_Slot]


class _Item(Struct):
    type: str
    data: Any = None


class _Tab(Struct, rename="camel"):
    items: list[_Item]
    title: str | None = None
    global_items: list[_Item] | None = None


class _Dashboard(Struct):
    tabs: list[_Tab]
    description: str | None = None


def read_dashboard(data: Any) -> Dashboard:
    raw = convert(data, _Dashboard)
    return Dashboard(tuple(map(_read_tab, raw.tabs)), description=raw.description or "")


def _read_tab(tab: _Tab) -> Tab:
    chart_ids: list[str | None] = []
    selectors: list[_Selector] = []
    for item in *tab.items, *(tab.global_items or ()):
        if item.type == "widget":
            chart_ids += [slot.chart_id for slot in convert(item.data, _Widget).tabs]
        elif item.type == "control":
            selectors.append(convert(item.data, _Selector))
        elif item.type == "group_control":
            selectors += convert(item.data, _SelectorGroup).group
    # A selector keeps the settings of the types that it had before, so its present type decides.
    chart_ids += [selector.source.chart_id for selector in selectors if selector.source_type == "external"]
    sources = (selector.source for selector in selectors if selector.source_type == "dataset")
    uses = (Use(at.dataset_id, at.dataset_field_id or "", EdgeKind.FILTER) for at in sources if at.dataset_id)
    return Tab(tab.title or "", tuple(dict.fromkeys(filter(None, chart_ids))), tuple(dict.fromkeys(uses)))
