"""What Spark keeps in a table's parameters, because Hive's own fields cannot hold it."""

import json
from collections.abc import Mapping
from typing import Any

_SCHEMA = "spark.sql.sources.schema"
_HIVE_NAMES = {"byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint"}


def spark_columns(parameters: Mapping[str, str]) -> list[tuple[str, str, str]]:
    """Name, type and comment, partition columns included."""
    text = parameters.get(_SCHEMA) or "".join(numbered(parameters, f"{_SCHEMA}.part"))
    fields = json.loads(text)["fields"] if text else []
    return [(field["name"], _field_type(field), field.get("metadata", {}).get("comment", "")) for field in fields]


def spark_partition_keys(parameters: Mapping[str, str]) -> list[str]:
    return numbered(parameters, f"{_SCHEMA}.partCol")


def numbered(parameters: Mapping[str, str], prefix: str) -> list[str]:
    values: list[str] = []
    while (key := f"{prefix}.{len(values)}") in parameters:
        values.append(parameters[key])
    return values


def _field_type(field: dict[str, Any]) -> str:
    return field.get("metadata", {}).get("__CHAR_VARCHAR_TYPE_STRING") or _type(field["type"])


def _type(kind: Any) -> str:
    match kind:
        case {"type": "array"}:
            return f"array<{_type(kind['elementType'])}>"
        case {"type": "map"}:
            return f"map<{_type(kind['keyType'])},{_type(kind['valueType'])}>"
        case {"type": "struct"}:
            members = ",".join(f"{field['name']}:{_field_type(field)}" for field in kind["fields"])
            return f"struct<{members}>"
        case {"type": "udt"}:
            return _type(kind["sqlType"])
    return _HIVE_NAMES.get(kind, str(kind))
