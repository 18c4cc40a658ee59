"""Queries as JSON has them: those of tiles, and of a workbook's query views."""

from collections.abc import Callable

from ....model import EdgeKind, stronger
from ..definitions import IN_QUERY, Calculation, Names, Query, Uses
from .shapes import Json, flag, key, keys, mapping, nodes, records, word

Redact = Callable[[str], str]

_ACROSS_ROWS = ("OFFSET", "RUNNING", "RANK", "PERCENT", "ROW_NUMBER", "PIVOT", "LOOKUP", "TOTAL", "_IFS")
_BRANCHING = (".CASE", "_FX_IF", "_FX_IFS")


def read_query(query: Json, redact: Redact) -> Query:
    sql = word(query.get("userEditedSQL"))
    controls = [name for control in records(query.get("controls")) for name in controlled_fields(control)]
    return Query(
        table=key(query.get("table")),
        topic=key(query.get("join_paths_from_topic_name")),
        fields=keys(query.get("fields")) or (),
        filters=(*filter_fields(query.get("filters")), *controls),
        sorts=sorted_fields(query.get("sorts")),
        calculations={
            key(calculation.get("calc_name")): Calculation(
                _uses(calculation.get("sql_expression")), word(calculation.get("label"))
            )
            for calculation in records(query.get("calculations"))
        },
        join_paths={key(view): keys(path) or () for view, path in mapping(query, "join_via_map").items()},
        grouped=flag(query.get("default_group_by")) is not False,
        sql=redact(sql) if sql else None,
    )


def filter_fields(filters: object) -> Names:
    """Of a mapping from fields to their conditions, in JSON or YAML. A condition can be another query."""
    others = []
    for node in nodes(list(mapping(filters).values())):
        others += [node.get("field_name_in_query"), node.get("field_name_not_in_query")]
        others += [node.get("field_name")] if node.get("type") == "query" else []
        others += mapping(node, "filters")
    return (*(keys(mapping(filters)) or ()), *(IN_QUERY + name for name in keys(others) or ()))


def controlled_fields(control: Json) -> Names:
    """A filter names one field, or several that it combines with OR."""
    filters = [control, *records(control.get("filters"))]
    return tuple(filter(None, (key(one.get("fieldName")) for one in filters)))


def sorted_fields(sorts: object) -> Names:
    return keys([sort.get("column_name") or sort.get("field") for sort in records(sorts)]) or ()


def window_fields(window: Json) -> Names:
    return (*(keys(window.get("partition_by")) or ()), *sorted_fields(window.get("order_by")))


def _uses(expression: object) -> Uses:
    uses: dict[tuple[str, EdgeKind], None] = {}
    pending = [(expression, EdgeKind.IDENTITY)]
    while pending:
        value, kind = pending.pop()
        node = mapping(value)
        if node.get("type") == "field":
            uses[key(node.get("field_name")), kind] = None
        elif operands := records(node.get("operands")):
            operator = word(node.get("operator")).upper()
            for position, operand in enumerate(operands):
                pending.append((operand, stronger(kind, _step(operator, position, len(operands)))))
        else:  # a window or some other construct
            fields = (inner for inner in nodes(value) if inner.get("type") == "field")
            uses |= {(key(field.get("field_name")), stronger(kind, EdgeKind.TRANSFORMATION)): None for field in fields}
    return tuple(sorted(uses))


def _step(operator: str, position: int, operands: int) -> EdgeKind:
    if operator.endswith(_BRANCHING):
        is_condition = position % 2 == 0 and position < operands - 1
        return EdgeKind.CONDITIONAL if is_condition else EdgeKind.TRANSFORMATION
    return EdgeKind.WINDOW if any(part in operator for part in _ACROSS_ROWS) else EdgeKind.TRANSFORMATION
