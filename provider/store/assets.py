"""Datasets as an answer shows them. An answer may hold thousands, so their fields are decoded only on request."""

from collections.abc import Collection
from functools import cached_property

import msgspec
from sqlalchemy import Connection, select

from ..model import WAREHOUSE_KINDS, DatasetId, DatasetKind, Field
from .driver import among, fetch
from .tables import datasets

_decode_fields = msgspec.json.Decoder(tuple[Field, ...]).decode


class Asset(msgspec.Struct, dict=True, eq=False):
    id: DatasetId
    kind: DatasetKind = DatasetKind.TABLE
    title: str = ""
    description: str = ""
    url: str = ""
    owners: tuple[str, ...] = ()
    folder: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    encoded_fields: msgspec.Raw = msgspec.field(default=msgspec.Raw(b"[]"), name="fields")
    described: bool = True  # false if derivations name it but no source lists it

    @property
    def label(self) -> str:
        """People know a table by its name, and a BI object by its title."""
        return self.id.name if self.kind in WAREHOUSE_KINDS else self.title or self.id.name

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {field.name: field for field in _decode_fields(self.encoded_fields)}

    def field(self, name: str) -> Field:
        return self.fields.get(name) or Field(name)

    def field_label(self, name: str) -> str:
        return name if not name or self.kind in WAREHOUSE_KINDS else self.field(name).title or name


_decode = msgspec.json.Decoder(Asset).decode


def load_assets(connection: Connection, row_ids: Collection[int]) -> dict[int, Asset]:
    condition, ids = among(connection, "id", row_ids)
    query = f"SELECT id, namespace, name, body, retired_at FROM {datasets.name} WHERE {condition}"
    assets = {}
    for row_id, namespace, name, body, retired_at in fetch(connection, query, [ids]):
        assets[row_id] = asset = _decode(body) if body else Asset(DatasetId(namespace, name))
        if not body or retired_at:
            asset.described = False
    return assets


def find_asset(connection: Connection, dataset: DatasetId) -> tuple[int, Asset] | None:
    """With its row id."""
    query = select(datasets.c.id).where(datasets.c.namespace == dataset.namespace, datasets.c.name == dataset.name)
    return next(iter(load_assets(connection, connection.scalars(query).all()).items()), None)
