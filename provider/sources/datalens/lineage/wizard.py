"""From the fields of datasets to those of a wizard chart."""

from collections.abc import Mapping

from msgspec.structs import asdict, replace

from ....model import EdgeKind, Field
from ..documents import Definition, Update, Use, WizardChart
from .datasets import DatasetLineage
from .draft import Draft, Input, through
from .fields import FieldResolver, described, expression, guids_by_title, own_step

_REPLACE = "Replace or remove the field in the chart."


def trace_wizard_chart(draft: Draft, chart: WizardChart, datasets: Mapping[str, DatasetLineage]) -> None:
    """`datasets` are those of the chart's that could be read."""
    views = {
        dataset_id: _ChartFields(dataset, [one for one in chart.updates if one.dataset_id in ("", dataset_id)], draft)
        for dataset_id, dataset in datasets.items()
    }
    draft.inputs.update(dataset.draft.id for dataset in datasets.values())
    queried = {use.dataset_id for use in chart.uses if use.kind is EdgeKind.IDENTITY} & datasets.keys()
    for use in [*chart.uses, *_linked_uses(chart, queried)]:
        if use.dataset_id not in chart.dataset_ids:
            message = f"Its field {use.title or use.guid!r} is left over from a dataset that it no longer has."
            draft.report("unknown_field", message, _REPLACE)
        view = views.get(use.dataset_id)
        field = view.find(use) if view else None
        inputs = view.inputs(field) if view and field else set()
        # A guid is unique only within its dataset.
        name = use.guid if use.dataset_id == chart.dataset_ids[0] else f"{use.dataset_id}.{use.guid}"
        if use.kind is not EdgeKind.IDENTITY:
            draft.decide_rows(inputs, use.kind)
        elif view and field:
            draft.show(described(field, name, use.label), inputs, expression(field) if view.is_own(field) else "")
        else:
            draft.show(Field(name, use.type, title=use.label or use.title), ())


def _linked_uses(chart: WizardChart, queried: set[str]) -> list[Use]:
    """Linked fields that are shown match up the datasets' rows, and a filter or sort on one acts on the others."""
    found: list[Use] = []
    for link in chart.links:
        ends = {dataset_id: guid for dataset_id, guid in link.items() if dataset_id in queried}
        for kind in dict.fromkeys(use.kind for use in chart.uses if link.get(use.dataset_id) == use.guid):
            if kind is not EdgeKind.IDENTITY or len(ends) > 1:
                found += (Use(*end, EdgeKind.JOIN if kind is EdgeKind.IDENTITY else kind) for end in ends.items())
    return found


class _ChartFields(FieldResolver):
    """A dataset's fields as one chart has changed them. Inputs stop at the fields that it left alone."""

    def __init__(self, dataset: DatasetLineage, updates: list[Update], draft: Draft) -> None:
        self._dataset = dataset
        changed, self._deleted = _applied(dataset.fields, updates)
        self._redefined = {guid for guid, field in changed.items() if _basis(field) != _basis(dataset.fields.get(guid))}
        self._overrides = not self._redefined.isdisjoint(dataset.fields)
        fields, titles = dataset.fields, dataset.titles
        if changed:
            fields, titles = fields | changed, titles | guids_by_title(changed.values())
        super().__init__(fields, titles, dataset.read_column, draft)

    def find(self, use: Use) -> Definition | None:
        if use.guid in self.fields and use.guid not in self._deleted:
            return self.fields[use.guid]
        self._draft.report(
            "unknown_field",
            f"It uses the field {use.title or use.guid!r}, which {self._dataset.draft.entry.place} no longer has.",
            _REPLACE,
        )
        return None

    def is_own(self, field: Definition) -> bool:
        return field.guid in self._redefined

    def inputs(self, field: Definition) -> set[Input]:
        if not self._overrides and field is self._dataset.fields.get(field.guid):
            return {Input(self._dataset.draft.id, field.guid)}
        return super().inputs(field)

    def references(self, field: Definition) -> list[tuple[Definition, EdgeKind]]:
        if self.is_own(field):
            return super().references(field)
        if not self._overrides or field.mode != "formula" or field.formula is None:
            return []
        # The dataset's formula may lead to a field that the chart redefines.
        titles = {} if field.refers_by_guid else self._dataset.titles
        guids = ((titles.get(name, name), kind) for name, kind in field.formula.references)
        return [(self.fields[guid], kind) for guid, kind in guids if guid in self._dataset.fields]

    def _combine(self, field: Definition) -> set[Input]:
        if self.is_own(field):
            return super()._combine(field)
        original = self._dataset.fields[field.guid]
        step = EdgeKind.IDENTITY
        if field.aggregation not in (original.aggregation, "none"):
            step = own_step(field)
        elif field.cast != original.cast:
            step = EdgeKind.TRANSFORMATION
        found = {Input(self._dataset.draft.id, field.guid, step)}
        for used, kind in self.references(field):
            inputs = self._resolved.get(used.guid, set())
            if self.is_own(used) or len(inputs) > 1:
                found |= through(through(inputs, kind), own_step(field))
        return found


def _applied(fields: Mapping[str, Definition], updates: list[Update]) -> tuple[dict[str, Definition], set[str]]:
    """The changed fields and the deleted guids. Like the server, it skips an update that does not fit."""
    changed: dict[str, Definition] = {}
    deleted: set[str] = set()
    for update in updates:
        given, guid = update.field, update.field.guid
        before = None if guid in deleted else changed.get(guid) or fields.get(guid)
        if update.action == "add" and not before:
            changed[guid] = replace(given, mode=given.mode or ("formula" if given.formula else "direct"))
            deleted.discard(guid)
        elif update.action == "update" and before:
            changed[guid] = replace(before, **{key: value for key, value in asdict(given).items() if value is not None})
        elif update.action == "delete":
            changed.pop(guid, None)
            deleted.add(guid)
    return changed, deleted


def _basis(field: Definition | None) -> object:
    """What a field is made from, before its aggregation and cast."""
    if field is None:
        return None
    return field.mode, (field.avatar, field.column) if field.mode == "direct" else field.formula
