"""A catalog that is read at night already shows the day's ALTERs, and so is too new for the statements before them."""

import re

from msgspec.structs import replace

from ...harvest import Found
from ...model import DatasetId, Derivation, Problem
from .shapes import Shape
from .steps import Result

_CHANGES_COLUMNS = re.compile(r"alter\s+table\b(?!.*\b(?:column|add|drop)\s+if\b).*\b(?:add|drop|rename)\b", re.DOTALL)
_WORDS = re.compile(r"\w+").findall


def already_altered(shape: Shape, result: Result) -> DatasetId | None:
    """The table of an ALTER that succeeded, and yet changes none of the columns that the catalog lists."""
    after = result.defined[0]
    before = result.own_schemas.get(after.id)
    if not before or before.inferred or not _CHANGES_COLUMNS.match(shape.lower):
        return None
    return after.id if {field.name for field in before.fields} == {field.name for field in after.fields} else None


def without_guesses(found: Found, table: DatasetId, alter: Shape, where: str, line: int | None) -> Found | None:
    """Takes out the edges that came from the list of columns, not from the SQL. Nothing if there are none."""
    altered = set(_WORDS(alter.lower))
    message = f"The statement ran before {table.name} was altered, and its columns at that time are not known."
    problem = Problem("schema_changed", message, "It is traced in full when it next runs.", where, line)

    def checked(derivation: Derivation) -> Derivation:
        named = set(_WORDS(derivation.sql.lower()))

        def is_guess(dataset: DatasetId, column: str | None) -> bool:
            name = (column or "").lower()  # a dropped column moves all those after it
            return dataset == table and bool(name) and name not in named and (name in altered or "drop" in altered)

        guesses = {
            edge
            for edge in derivation.edges
            if is_guess(edge.source, edge.source_field) or is_guess(derivation.output, edge.target_field)
        }
        kept = derivation.edges - guesses
        return replace(derivation, edges=kept, problems=(*derivation.problems, problem)) if guesses else derivation

    derivations = [checked(derivation) for derivation in found.derivations]
    return None if derivations == found.derivations else Found(found.datasets, derivations, [*found.problems, problem])
