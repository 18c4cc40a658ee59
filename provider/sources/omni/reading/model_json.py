"""A workbook's or a tile's own model, as an export has it."""

from ..definitions import DIMENSION, MEASURE, PARAMETER, FieldDef, Join, Layer, Table, TopicDef, ViewDef
from .queries import Redact, filter_fields, read_query, window_fields
from .shapes import Json, flag, key, keys, mapping, nodes, records, text, word

_SECTIONS = {"filter_only_fields": PARAMETER, "measures": MEASURE, "dimensions": DIMENSION}


def read_layer(model: Json, redact: Redact) -> Layer:
    return Layer(
        {key(view.get("name")): _view(view, redact) for view in records(model.get("views"))},
        {key(topic.get("name")): _topic(topic, redact) for topic in records(model.get("topics"))},
        _joins(model.get("relationships"), redact),
    )


def read_types(topic: Json) -> dict[str, str]:
    """The data type of each `view.field` in the answer for a topic."""
    return {
        f"{key(view.get('name'))}.{key(field.get('field_name'))}": kind
        for view in records(topic.get("views"))
        for field in records(view.get("dimensions")) + records(view.get("measures"))
        if (kind := _type(field)) and "[" not in word(field.get("field_name"))
    }


def _type(field: Json) -> str | None:
    kind = key(field.get("data_type"))
    return kind if kind not in ("", "unknown") else None


def _view(view: Json, redact: Redact) -> ViewDef:
    select = view.get("raw_sql_select")
    sql = text(mapping(select).get("sql", select))
    file_name = word(view.get("ide_file_name") or view.get("name")).rpartition("/")[2]
    extends = keys(view.get("extends")) or None
    table = Table(
        catalog=word(view.get("catalog")) or None,
        schema=word(view.get("schema")) or None,
        name=word(view.get("table_name")) or None,
        stem=file_name.removesuffix(".view") if view.get("schema") and not extends else None,
        sql=sql and redact(sql),
        query=read_query(view["query"], redact) if mapping(view, "query") else None,
        uploaded=bool(view.get("uploaded_table_name")) or None,
    )
    fields: dict[str, FieldDef] = {}
    for section, role in _SECTIONS.items():
        # Each timeframe is listed as a field of its own, after the one that it belongs to.
        for field in reversed(records(view.get(section))):
            fields[key(field.get("field_name")).partition("[")[0]] = _field(field, role, redact)
    return ViewDef(table, fields, extends=extends)


def _field(field: Json, role: str, redact: Redact) -> FieldDef:
    aggregate = key(field.get("aggregate_type"))
    sql = text(field.get("original_sql_for_aggregation", field.get("sql")))
    if sql is None:
        sql = _expression_sql(field.get("expr"))
    if sql is None and aggregate not in ("", "count"):
        sql = text(field.get("display_sql"))
    return FieldDef(
        role,
        sql=sql and redact(sql),
        aggregate=aggregate or None,
        filters=filter_fields(field.get("filters")) or None,
        partitions=window_fields(mapping(field, "window")) or None,
        ignored=flag(field.get("ignored")),
        label=text(field.get("label")),
        type=_type(field),
    )


def _expression_sql(tree: object) -> str | None:
    """SQL that reads the same fields as a parse tree does. It is empty if the tree reads columns too."""
    parts = list(nodes(tree))
    if not parts:
        return None
    if any(part.get("type") == "reference" for part in parts):
        return ""
    fields = [f"${{{key(part.get('field_name'))}}}" for part in parts if part.get("type") == "field"]
    return fields[0] if fields and len(parts) == 1 else f"OMNI_EXPRESSION({', '.join(sorted(fields))})"


def _joins(relationships: object, redact: Redact) -> tuple[Join, ...]:
    joins = []
    for one in records(relationships):
        views = [key(one.get(f"{side}_view_name")) for side in ("left", "right")]
        left, right = (key(one.get(f"{side}_view_alias") or one.get(f"{side}_view_name")) for side in ("left", "right"))
        aliases = {alias: view for alias, view in zip((left, right), views, strict=True) if alias != view}
        sql = word(one.get("sql")) or _expression_sql(one.get("on")) or ""
        if not flag(one.get("ignored")):
            joins.append(Join(left, right, redact(sql), aliases, bool(flag(one.get("bidirectional")))))
    return tuple(joins)


def _topic(topic: Json, redact: Redact) -> TopicDef:
    paths = {key(view): keys(path) for view, path in mapping(topic, "join_via_map").items()}
    lists = ("default_filters", "always_where_filters", "always_having_filters")
    conditions = {option: word(topic.get(option)) for option in ("always_where_sql", "always_having_sql")}
    return TopicDef(
        base_view=key(topic.get("base_view_name")) or None,
        joined={view: path[-1] if path else "" for view, path in paths.items()},
        joins=_joins(topic.get("relationships"), redact) or None,
        views={key(view.get("name")): _view(view, redact) for view in records(topic.get("views"))},
        filters={option: names for option in lists if (names := filter_fields(topic.get(option)))},
        conditions={option: redact(sql) for option, sql in conditions.items() if sql},
    )
