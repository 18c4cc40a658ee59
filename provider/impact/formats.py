"""An impact as a sentence, as records, as CSV and as a Mermaid chart."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..model import ROW_KINDS
from .walk import Impact, Step

CSV_COLUMNS = (
    *("namespace", "name", "kind", "title", "field", "field_title", "effect", "depth"),
    *("via_name", "via_field", "edge", "owners", "tags", "url"),
)


def summary(impact: Impact) -> str:
    """Such as "4 dashboards, 11 tiles, 3 owners"."""
    counts = {kind.replace("_", " "): number for kind, number in impact.counts().items()}
    counts["owner"] = len(impact.owners)
    parts = [f"{number:,} {noun}{'' if number == 1 else 's'}" for noun, number in counts.items() if number]
    return ", ".join(parts) or ("nothing upstream" if impact.upstream else "nothing downstream")


def ordered(impact: Impact) -> list[Step]:
    """Nearest first, in an order that depends on nothing but the graph."""
    return sorted(impact.steps, key=lambda step: (step.depth, step.asset.id, step.field))


def to_dict(impact: Impact) -> dict[str, Any]:
    return {
        "start": {**impact.asset.id._asdict(), "field": impact.field},
        "direction": "upstream" if impact.upstream else "downstream",
        "summary": summary(impact),
        "counts": impact.counts(),
        "owners": impact.owners,
        "steps": [_record(step) for step in ordered(impact)],
    }


def _record(step: Step) -> dict[str, Any]:
    asset, field, via = step.asset, step.asset.field(step.field), step.parent or step
    return {
        "namespace": asset.id.namespace,
        "name": asset.id.name,
        "kind": asset.kind,
        "title": asset.title,
        "field": step.field or None,
        "field_title": field.title,
        "effect": step.effect,
        "depth": step.depth,
        "via": {"namespace": via.asset.id.namespace, "name": via.asset.id.name, "field": via.field or None},
        "edge": step.kind,
        "owners": asset.owners,
        "tags": tuple(dict.fromkeys(asset.tags + field.tags)),
        "url": asset.url,
    }


def to_csv(impact: Impact) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(CSV_COLUMNS)
    for record in map(_record, ordered(impact)):
        record |= {"via_name": record["via"]["name"], "via_field": record["via"]["field"]}
        writer.writerow([_cell(record[column]) for column in CSV_COLUMNS])
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, tuple):
        value = ", ".join(value)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def to_mermaid(impact: Impact) -> str:
    return "\n".join(_mermaid_lines(impact)) + "\n"


def _mermaid_lines(impact: Impact) -> Iterator[str]:
    arrows = {(far, near, kind) if impact.upstream else (near, far, kind): None for near, far, kind, _ in impact.hops()}
    linked = {step for source, target, _ in arrows for step in (source, target)}
    starts = [start for start in impact.starts if start in linked or start.field == (impact.field or "")]
    numbers = {step: number for number, step in enumerate([*starts, *ordered(impact)])}
    by_asset = defaultdict(list)
    for step in numbers:
        by_asset[step.asset].append(step)
    yield "flowchart LR"
    for number, (asset, steps) in enumerate(by_asset.items()):
        yield f"  subgraph d{number}[{_quoted(asset.label)}]"
        for step in steps:
            shape = f"[{_quoted(asset.field_label(step.field))}]" if step.field else '(["rows"])'
            yield f"    n{numbers[step]}{shape}"
        yield "  end"
    for source, target, kind in sorted(
        (numbers[source], numbers[target], kind or "") for source, target, kind in arrows
    ):
        arrow = "-->" if kind and kind not in ROW_KINDS else "-.->"
        yield f"  n{source} {arrow}{f'|{kind}|' if kind else ''} n{target}"


def _quoted(text: str) -> str:
    """Mermaid reads markup even between quotes, but not in its own entity codes."""
    return '"' + re.sub(r"[^\w .,/-]", lambda found: f"#{ord(found[0])};", text) + '"'
