"""Follows fields through formulas, to whatever lies under them."""

from collections.abc import Callable, Iterable, Mapping

from ....model import EdgeKind, Field
from ..documents import Definition
from .draft import Draft, Input, through

ColumnReader = Callable[[Definition, Draft], set[Input]]

_EDIT = "Correct the field in DataLens."


def described(field: Definition, name: str, label: str = "") -> Field:
    role = "measure" if field.role == "MEASURE" or _aggregates(field) else "dimension"
    title, type = label or field.title or "", field.cast or field.type or ""
    return Field(name, type, field.description or "", title, "" if field.mode == "parameter" else role)


def expression(field: Definition) -> str:
    text = field.formula.text if field.mode == "formula" and field.formula else ""
    return f"{str(field.aggregation).upper()}({text or field.column})" if _aggregates(field) else text


def own_step(field: Definition) -> EdgeKind:
    """What a field's aggregation and cast do to the value."""
    if _aggregates(field):
        return EdgeKind.AGGREGATION
    is_cast = field.cast and field.original_type and field.cast != field.original_type
    return EdgeKind.TRANSFORMATION if is_cast else EdgeKind.IDENTITY


def _aggregates(field: Definition) -> bool:
    return field.aggregation not in (None, "", "none")


def guids_by_title(fields: Iterable[Definition]) -> dict[str, str]:
    return {field.title: field.guid for field in fields if field.title}


class FieldResolver:
    """Resolves each field once, and without recursion, since formulas may chain a thousand deep."""

    def __init__(
        self, fields: Mapping[str, Definition], titles: Mapping[str, str], read_column: ColumnReader, draft: Draft
    ) -> None:
        self.fields, self._titles, self._read_column, self._draft = fields, titles, read_column, draft
        self._resolved: dict[str, set[Input]] = {}

    def inputs(self, field: Definition) -> set[Input]:
        if field.mode != "formula":
            return self._combine(field)
        pending, opened = [field], set[str]()
        while pending:
            current = pending[-1]
            if current.guid in self._resolved:
                pending.pop()
            elif current.guid in opened:
                self._resolved[current.guid] = self._combine(current)
            else:
                opened.add(current.guid)
                pending += (used for used, _ in self.references(current) if used.guid not in opened)
        # A side of a join has no guid, and so is not remembered.
        return self._resolved[field.guid] if field.guid else self._resolved.pop("")

    def references(self, field: Definition) -> list[tuple[Definition, EdgeKind]]:
        if field.mode != "formula" or field.formula is None:
            return []
        if fault := field.formula.fault:
            self._draft.report("bad_formula", f"The formula of {field.title!r} cannot be read: {fault}.", _EDIT)
        found = []
        for name, kind in field.formula.references:
            if used := self.fields.get(name if field.refers_by_guid else self._titles.get(name, "")):
                found.append((used, kind))
            else:
                message = f"The formula of {field.title!r} uses [{name}], which is no field of the dataset."
                self._draft.report("unknown_field", message, _EDIT)
        return found

    def _combine(self, field: Definition) -> set[Input]:
        found = self._read_column(field, self._draft) if field.mode == "direct" else set()
        if field.mode not in ("direct", "formula", "parameter"):
            message = f"The field {field.title!r} is calculated in an unknown way ({field.mode})."
            self._draft.report("unknown_shape", message, "Check for a newer Fieldline.")
        for used, kind in self.references(field):
            if used.guid not in self._resolved:
                self._draft.report("circular_formula", f"The formula of {field.title!r} depends on itself.", _EDIT)
            found |= through(self._resolved.get(used.guid, ()), kind)
        return through(found, own_step(field))
