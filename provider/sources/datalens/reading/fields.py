"""A field, as datasets and the updates in charts spell it."""

from typing import Any

from msgspec import Struct

from ..documents import Definition
from ..formula import read_formula


class RawField(Struct):
    guid: str
    title: str | None = None
    calc_mode: str | None = None
    avatar_id: str | None = None
    source: str | None = None
    formula: str | None = None
    guid_formula: str | None = None
    aggregation: str | None = None
    cast: str | None = None
    initial_data_type: str | None = None
    data_type: str | None = None
    type: str | None = None
    description: str | None = None
    default_value: Any = None
    datasetId: str | None = None  # noqa: N815

    def definition(self) -> Definition:
        # The server fills `guid_formula` with a pattern that brackets in strings mislead, so it comes second.
        formula = self.formula or self.guid_formula
        return Definition(
            self.guid,
            self.title,
            self.calc_mode,
            self.avatar_id or None,
            self.source or None,
            read_formula(formula) if formula else None,
            not self.formula if formula else None,
            self.aggregation,
            self.cast,
            self.initial_data_type,
            self.data_type,
            self.type,
            self.description or None,
        )
