"""Which of a script's variables become part of its SQL, so that their values decide lineage."""

from typing import NamedTuple

from ..engines import word_set
from ..reading.templates import variables_in

BEFORE_NAMES = word_set("FROM JOIN INTO TABLE UPDATE USE VIEW EXISTS USING OVERWRITE MERGE")
_DEFAULTS = word_set("SEARCH_PATH SCHEMA CATALOG DATASET_ID DATASET_PROJECT_ID")


class Variables(NamedTuple):
    in_names: set[str]  # their values are names, or parts of names
    in_code: set[str]  # their values are pasted into statements

    @classmethod
    def of(cls, words: list[str], sql: str) -> "Variables":
        found = cls(set(), set())
        if "${" not in sql and "IDENTIFIER" not in words and "TABLE" not in words:
            return found
        for index, text in enumerate(words):
            if "${" in text:
                is_name = words[index - 1] in BEFORE_NAMES or "." in (words[index - 1], words[index + 1])
                is_part = not text.startswith("${") or not text.endswith("}")
                (found.in_names if is_name or is_part else found.in_code).update(variables_in(text.lower()))
            elif text in ("IDENTIFIER", "TABLE") and words[index + 1] == "(":
                found.in_names.add(
                    words[index + 3 if words[index + 2] in ("$", ":") else index + 2].lower().lstrip("$")
                )
        return found

    def sets_name(self, statement: list[str], *, has_defaults: bool) -> bool:
        """Whether the statement sets a variable that is used in a name, or else a default schema."""
        if statement[:1] not in (["SET"], ["DECLARE"], ["LET"]):
            return False
        head = _head(statement)
        sets_default = (has_defaults and not _DEFAULTS.isdisjoint(head[:3])) or head == ["CATALOG", ""]
        return sets_default or not self.in_names.isdisjoint(_names(head))

    def sets_code(self, statement: list[str]) -> bool:
        return not self.in_code.isdisjoint(_names(_head(statement)))


def _head(statement: list[str]) -> list[str]:
    return statement[1 : statement.index("=")] if "=" in statement else statement[1:4]


def _names(head: list[str]) -> list[str]:
    return ["".join(head).lower().rpartition(":")[2], *map(str.lower, head[:2])]
