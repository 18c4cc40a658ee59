"""Datasets, fields and quality findings as the JSON API gives them."""

from typing import Any

from ..quality.results import Result
from ..store.assets import Asset


def asset_record(asset: Asset) -> dict[str, Any]:
    return {
        "namespace": asset.id.namespace,
        "name": asset.id.name,
        "kind": asset.kind,
        "label": asset.label,
        "folder": asset.folder,
        "owners": asset.owners,
        "tags": asset.tags,
        "url": asset.url,
        "described": asset.described,
    }


def field_record(asset: Asset, name: str) -> dict[str, Any]:
    field = asset.field(name)
    return {"field": name, "label": asset.field_label(name), "type": field.type, "tags": field.tags}


def finding_record(asset: Asset, field: str, result: Result) -> dict[str, Any]:
    return {
        "dataset": asset_record(asset),
        "field": field,
        "rule": result.label,
        "status": result.status,
        "bad_rows": result.bad_rows,
        "rows": result.rows,
    }
