"""What Omni adds to SQL: `${references}`, `@{constants}` and Mustache. The SQL itself is left to the tracer."""

import re
from collections.abc import Callable, Mapping, Sequence

from ...sql import redact

_REFERENCE = re.compile(r"\$\{\s*([^{}'\"\n]+?)\s*\}")
_DBT_REF = re.compile(r"""\{\{-?\s*ref\(\s*(?:["']\w+["']\s*,\s*)?["'](\w+)["']\s*\)\s*-?\}\}""")
_CONSTANT = re.compile(r"@\{\s*(\w+)\s*\}")
_TAG = re.compile(r"\{\{\{?\s*([#^/]?)\s*([\w.\[\]@]+)\s*\}\}\}?")
_COMMENT = re.compile(r"\{\{![^{}]*\}\}")
_TOKEN = re.compile("|".join(pattern.pattern for pattern in (_REFERENCE, _DBT_REF, _CONSTANT, _TAG)))
_MASK = re.compile(r"__omni_(\d+)_")
_LOOKER_TABLE = re.compile(r"\$\{\s*TABLE\s*\}\.", re.IGNORECASE)
_WITHHELD = re.compile(r"[\s*]*|\W*(?:sql\W)?redacted\W+|REDACTED", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"omni_attributes\.(\w+)")
_PARAMETER = re.compile(r"\{\{\s*filters\.(\w+\.\w+)\.")
_CHOSEN = re.compile(r"filters\.(.+)\.value")

DBT_MODEL = "dbt:"  # in front of a reference to a dbt model


def redact_omni(sql: str, dialect: str, redactor: Callable[[str, str], str] = redact) -> str:
    """Redacts the SQL around Omni's own tokens, which hold nothing but names."""
    if is_withheld(sql):
        return ""
    tokens: list[str] = []

    def mask(match: re.Match[str]) -> str:
        tokens.append(match[0])
        return f"__omni_{len(tokens) - 1}_"

    def unmask(match: re.Match[str]) -> str:
        return tokens[int(match[1])] if int(match[1]) < len(tokens) else match[0]

    return _MASK.sub(unmask, redactor(_TOKEN.sub(mask, _COMMENT.sub("", sql)), dialect))


def is_withheld(sql: str) -> bool:
    """Omni blanks SQL for a key that may not view it."""
    return _WITHHELD.fullmatch(sql) is not None and sql.strip() not in ("redacted", "*")


def references(sql: str) -> list[str]:
    return [name.lower() for name in _REFERENCE.findall(sql)]


def user_attributes(sql: str) -> list[str]:
    return _ATTRIBUTE.findall(sql)


def parameters(sql: str) -> list[str]:
    """The fields whose filters give the SQL a value."""
    return [name.lower() for name in _PARAMETER.findall(sql)]


def with_constants(sql: str, constants: Mapping[str, str]) -> tuple[str, list[str]]:
    """Also gives the constants that are not defined."""
    unknown = [name for name in _CONSTANT.findall(sql) if name.lower() not in constants]
    return _CONSTANT.sub(lambda match: constants.get(match[1].lower(), f"{{{{ {match[1]} }}}}"), sql), unknown


def with_references(sql: str, replacement: Callable[[str], str]) -> str:
    sql = _DBT_REF.sub(lambda match: replacement(DBT_MODEL + match[1].lower()), _LOOKER_TABLE.sub("", sql))
    return _REFERENCE.sub(lambda match: replacement(match[1].lower()), sql)


def renderings(sql: str, choices: Callable[[str], Sequence[str]]) -> list[str]:
    """Forms of the SQL that between them take every branch, and use every column that a parameter offers.

    Tags that stand for a value stay, since the tracer knows those.
    """
    sql = _COMMENT.sub("", sql)
    tags = [(match[1], match[2]) for match in _TAG.finditer(sql)] if "{{" in sql else []
    if not tags:
        return [sql]
    offered = {name: choices(chosen[1].lower()) for _, name in tags if (chosen := _CHOSEN.fullmatch(name))}
    inverted = frozenset(name for sigil, name in tags if sigil == "^")
    forms = [
        _render(sql, unset, {name: columns[at % len(columns)] for name, columns in offered.items() if columns})
        for unset in dict.fromkeys([frozenset(), inverted, *(inverted - {name} for name in sorted(inverted))])
        for at in range(max([1, *map(len, offered.values())]))
    ]
    return list(dict.fromkeys(forms))


def _render(sql: str, unset: frozenset[str], columns: Mapping[str, str]) -> str:
    """The sections in `unset` have no value, so their inverses show."""
    pieces: list[str] = []
    sections: list[tuple[bool, str]] = []  # whether each is shown, and the text that ends it
    position = 0
    for tag in _TAG.finditer(sql):
        sigil, name = tag.groups()
        shown = not sections or sections[-1][0]
        if shown:
            pieces.append(sql[position : tag.start()])
        position = tag.end()
        if sigil == "/":
            pieces.append(sections.pop()[1] if sections else "")
        elif sigil:
            shown = shown and (name not in unset) == (sigil == "#")
            is_condition = shown and sigil == "#" and name.endswith(".filter")
            pieces.append("((" if is_condition else "")
            sections.append((shown, ") IS NOT NULL)" if is_condition else ""))
        elif shown:
            pieces.append(columns.get(name) or f"{{{{ {name} }}}}")
    return "".join(pieces) + sql[position:]
