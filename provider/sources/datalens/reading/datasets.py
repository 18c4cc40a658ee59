"""A dataset, in the spelling of the store or of the getter."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from ....model import EdgeKind
from ....sql import redact
from ..dialects import dialect_of
from ..documents import DatasetDocument, Definition, Source
from ..formula import read_formula
from ..masks import Masks, column_masks
from .fields import RawField

_TEMPLATE = re.compile(r"\{\{([^{}]+)\}\}")


class _Parameters(Struct):
    db_name: str | None = None
    schema_name: str | None = None
    schema: str | None = None  # Snowflake's
    dataset_name: str | None = None  # BigQuery's
    table_name: str | None = None
    table_names: str | None = None  # one on each line
    subsql: str | None = None


class _Column(Struct):
    name: str


class _Source(Struct):
    id: str = ""
    title: str | None = None
    source_type: str | None = None
    created_from: str | None = None
    connection_id: str | None = None
    parameters: _Parameters | None = None
    raw_schema: list[_Column] | None = None
    origin: "_Source | None" = None  # where the store keeps all but the id and title


class _Avatar(Struct):
    id: str
    source_id: str


class _Side(Struct):
    calc_mode: str
    source: str | None = None
    field_id: str | None = None
    formula: str | None = None


class _Condition(Struct):
    left: _Side | None = None
    right: _Side | None = None
    left_part: _Side | None = None
    right_part: _Side | None = None


class _Relation(Struct):
    left_avatar_id: str
    right_avatar_id: str
    conditions: list[_Condition]


class _OnField(Struct):
    field_guid: str


class _Dataset(Struct):
    result_schema: list[RawField]
    source_avatars: list[_Avatar]
    sources: list[_Source] | None = None
    source_collections: list[_Source] | None = None
    avatar_relations: list[_Relation] | None = None
    obligatory_filters: list[_OnField] | None = None
    rls: list[_OnField] | dict[str, Any] | None = None
    rls2: dict[str, Any] | None = None
    template_enabled: bool | None = None
    description: str | None = None


def read_dataset(data: Any) -> DatasetDocument:
    raw = convert(data, _Dataset)
    if raw.source_avatars and not (raw.sources or raw.source_collections):
        raise ValueError("it lists no sources")
    defaults = _parameter_defaults(raw) if raw.template_enabled else {}
    by_id = {source.id: source for source in raw.sources or raw.source_collections or ()}
    sources, masks = {}, Masks()
    for avatar in raw.source_avatars:
        if avatar.source_id in by_id:
            source = _read_source(by_id[avatar.source_id], defaults)
            if source.sql and (dialect := dialect_of(source.type)):
                read = (field.source for field in raw.result_schema if field.source and field.avatar_id == avatar.id)
                masks |= column_masks({*source.columns, *read}, source.sql, dialect)
                source = replace(source, sql=redact(source.sql, dialect))
            sources[avatar.id] = source
    return DatasetDocument(
        sources,
        tuple(field.definition() for field in raw.result_schema),
        (
            *((side, EdgeKind.JOIN) for side in _join_sides(raw)),
            *((Definition(guid), EdgeKind.FILTER) for guid in sorted(_filtered_guids(raw))),
        ),
        masks,
        description=raw.description or "",
    )


def _parameter_defaults(raw: _Dataset) -> dict[str, str]:
    values = {field.title or "": field.default_value for field in raw.result_schema if field.calc_mode == "parameter"}
    return {title: str(value.get("value") if isinstance(value, dict) else value) for title, value in values.items()}


def _read_source(raw: _Source, defaults: dict[str, str]) -> Source:
    """Its SQL is yet to be redacted."""

    def filled(text: str | None) -> str:
        return _TEMPLATE.sub(lambda match: defaults.get(match[1].strip(), match[0]), text or "")

    origin = raw.origin or raw
    given, type = origin.parameters or _Parameters(), origin.source_type or origin.created_from or ""
    named = (raw.title or raw.id, type, origin.connection_id or "")
    if type.endswith("SUBSELECT"):
        sql = filled(given.subsql) if dialect_of(type) else ""
        return Source(*named, sql=sql, columns=tuple(column.name for column in origin.raw_schema or ()))
    database, schema = filled(given.db_name), filled(given.schema_name or given.schema or given.dataset_name)
    names = map(str.strip, filled(given.table_names or given.table_name).splitlines())
    return Source(*named, tables=tuple((database, schema, name) for name in names if name))


def _join_sides(raw: _Dataset) -> Iterator[Definition]:
    """A side that is one of the dataset's fields has only its guid."""
    for relation in raw.avatar_relations or ():
        for condition in relation.conditions:
            left, right = condition.left or condition.left_part, condition.right or condition.right_part
            for avatar, side in (relation.left_avatar_id, left), (relation.right_avatar_id, right):
                if side is None:
                    raise ValueError("a join condition lacks a side")
                if side.calc_mode == "result_field":
                    yield Definition(side.field_id or "")
                else:
                    formula = read_formula(side.formula) if side.formula else None
                    yield Definition("", "a join condition", side.calc_mode, avatar, side.source, formula)


def _filtered_guids(raw: _Dataset) -> set[str]:
    guids = {on.field_guid for on in raw.obligatory_filters or ()}
    for rules in raw.rls or [], raw.rls2 or []:
        guids.update(filter(rules.get, rules) if isinstance(rules, dict) else (on.field_guid for on in rules))
    return guids
