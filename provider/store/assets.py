"""Datasets as an answer shows them. An answer may hold thousands, so their fields are decoded only on request."""

from collections.abc import Collection

import msgspec
from sqlalchemy import Connection, select

from ..model import WAREHOUSE_KINDS, DatasetId, DatasetKind, Field
from .driver import fetch_by_id
from .tables import datasets

_NO_FIELD = Field("")
_decode_fields = msgspec.json.Decoder(tuple[Field, ...]).decode


class Asset(msgspec.Struct, gc=False, eq=False):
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
    _fields: dict[str, Field] | None = None

    @property
    def label(self) -> str:
        """People know a table by its name, and a BI object by its title."""
        return self.id.name if self.kind in WAREHOUSE_KINDS else self.title or self.id.name

    @property
    def fields(self) -> dict[str, Field]:
        if self._fields is None:
            self._fields = {field.name: field for field in _decode_fields(self.encoded_fields)}
        return self._fields

    def field(self, name: str) -> Field:
        return (self.fields.get(name) or Field(name)) if name else _NO_FIELD

    def field_label(self, name: str) -> str:
        return name if not name or self.kind in WAREHOUSE_KINDS else self.field(name).title or name


_decode = msgspec.json.Decoder(Asset).decode


def load_assets(connection: Connection, row_ids: Collection[int]) -> dict[int, Asset]:
    assets, unlisted = {}, []
    for row_id, body, retired_at in fetch_by_id(connection, "id, body, retired_at", datasets.c.id, row_ids):
        if body:
            assets[row_id] = asset = _decode(body)
            asset.described = retired_at is None
        else:
            unlisted.append(row_id)
    if unlisted:
        for row_id, *dataset in fetch_by_id(connection, "id, namespace, name", datasets.c.id, unlisted):
            assets[row_id] = Asset(DatasetId(*dataset), described=False)
    return assets


def find_asset(connection: Connection, dataset: DatasetId) -> tuple[int, Asset] | None:
    """With its row id."""
    query = select(datasets.c.id).where(datasets.c.namespace == dataset.namespace, datasets.c.name == dataset.name)
    return next(iter(load_assets(connection, connection.scalars(query).all()).items()), None)
