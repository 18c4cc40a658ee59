"""Finds datasets and fields by any part of their names or titles."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from ..model import DatasetKind, Field
from ..store import search as index
from ..store.assets import Asset, load_assets
from ..store.names import fold, leaf_key

MAX_WORDS = 12
_DATASETS_LOOKED_INTO = 5  # for each match that is asked for, since the words may be spread over several fields


class Match(NamedTuple):
    asset: Asset
    field: str | None = None


def search(connection: Connection, text: str, limit: int = 20) -> list[Match]:
    """The best matches first. Each word has to be in the dataset's name or title, or else in the field's."""
    words = re.findall(r"""[^\s."`\[\]]+""", fold(text))[:MAX_WORDS]
    if not words:
        return []
    whole = index.with_words(connection, words, limit)
    partial = index.with_field_words(connection, words, limit * _DATASETS_LOOKED_INTO)
    assets = load_assets(connection, {*whole, *partial})
    linked = index.linked_fields(connection, [row_id for row_id in partial if not assets[row_id].described])
    ranked = []
    for asset in map(assets.__getitem__, whole):
        ranked.append((_closeness(words, leaf_key(asset.id.name), fold(asset.title)), Match(asset)))
    for row_id in partial:
        fields = map(assets[row_id].field, linked.get(row_id, assets[row_id].fields))
        ranked += _field_matches(assets[row_id], fields, words)
    ranked.sort(key=lambda entry: (entry[0], _is_a_copy(entry[1])))
    return [match for _, match in ranked[:limit]]


def _is_a_copy(match: Match) -> bool:
    """One measure is a field of every tile and dashboard that shows it. Its definition is the better match."""
    return bool(match.field) and match.asset.kind in (DatasetKind.TILE, DatasetKind.CHART, DatasetKind.DASHBOARD)


def _field_matches(asset: Asset, fields: Iterator[Field], words: Sequence[str]) -> Iterator[tuple[int, Match]]:
    heading = fold(f"{asset.id.name}\n{asset.title}")
    needed = [word for word in words if word not in heading] or words[-1:]
    for field in fields:
        both = fold(f"{field.name}\n{field.title}")
        if all(word in both for word in needed):
            name, _, title = both.partition("\n")
            yield _closeness(words, name.rpartition(".")[2], title), Match(asset, field.name)


def _closeness(words: Sequence[str], *names: str) -> int:
    """0 for the very name, 1 if it is the last word, 2 for a name's beginning, and 3 for any other part."""
    phrases = (" ".join(words), "_".join(words))
    if any(name in phrases for name in names):
        return 0
    if words[-1] in names:
        return 1
    return 2 if any(name.startswith((*phrases, words[-1])) for name in names) else 3
