"""Takes values out of decoded YAML and JSON without trusting their types."""

from collections.abc import Iterator
from typing import Any

from ..definitions import Names

Json = dict[str, Any]


def mapping(value: object, *path: str) -> Json:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text(value: object) -> str | None:
    return str(value) if isinstance(value, str | int | float) else None


def word(value: object) -> str:
    return (text(value) or "").strip()


def flag(value: object) -> bool | None:
    return None if value is None else word(value).lower() == "true"


def words(value: object) -> Names | None:
    """Of a list, of a mapping's keys, or of one value written without brackets."""
    if value is None:
        return None
    return tuple(filter(None, map(word, value if isinstance(value, list | dict) else [value])))


def key(value: object) -> str:
    """Omni's names mean the same in any letter case."""
    return word(value).lower()


def keys(value: object) -> Names | None:
    found = words(value)
    return found and tuple(name.lower() for name in found)


def nodes(tree: object) -> Iterator[Json]:
    """Every mapping in a tree."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending += node.values()
        elif isinstance(node, list):
            pending += node
