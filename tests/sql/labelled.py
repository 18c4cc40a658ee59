"""Loads the cases in cases/*.sql, all of them model-labelled. A case reads:

    --- dialect: what it shows
    INSERT INTO dw.two SELECT ...
    --> dw.two: a = orders.id; b = orders.amt items.qty:aggregation     an output, and the sources of its columns
    --< custs                    inputs beyond those sources
    --| orders.id:join           if present, all the columns that decide rows
    --! unknown_column@2         the problems, with their line if it matters

Tables have the schemas in cases/schemas.json, and `raw.` may be left out of labels. Write `table::a.b` for a
column with a dot in its name.
"""

import json
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from fieldline import Schemas, trace
from tests.support.needs import shared

FOLDER = Path(__file__).parent / "cases"
TABLES = json.loads((FOLDER / "schemas.json").read_text())
SCHEMAS = Schemas(TABLES)


@dataclass
class Case:
    name: str
    dialect: str
    schemas: Schemas
    sql: str = ""
    inputs: set = field(default_factory=set)
    outputs: set = field(default_factory=set)
    direct: set = field(default_factory=set)  # (source table, column, target table, column)
    indirect: set | None = None  # (source table, column)
    kinds: set = field(default_factory=set)  # (source table, column, target column or None, kind)
    problems: list = field(default_factory=list)

    def trace(self, sql=None):
        return trace(sql or self.sql, self.dialect, self.schemas)

    def mistakes(self):
        """What differs from the labels, as {label: (missing, extra)}."""
        result = self.trace()
        edges = [[part and part.lower() for part in edge] for write in result.writes for edge in write.edges]
        found = {
            "inputs": {name.lower() for name in result.inputs},
            "outputs": {write.table.lower() for write in result.writes},
            "direct": {tuple(edge[:4]) for edge in edges if edge[3]},
            "indirect": {tuple(edge[:2]) for edge in edges if not edge[3]},
            "kinds": {(*edge[:2], *edge[3:]) for edge in edges if (*edge[:2], edge[3]) in {k[:3] for k in self.kinds}},
            "problems": {p.cause if p.cause in self.problems else f"{p.cause}@{p.line}" for p in result.problems},
        }
        pairs = {
            label: (set(wanted), got) for label, got in found.items() if (wanted := getattr(self, label)) is not None
        }
        return {label: (wanted - got, got - wanted) for label, (wanted, got) in pairs.items() if wanted != got}


def own_cases():
    cases = []
    for path in sorted(FOLDER.glob("*.sql")):
        for block in f"\n{path.read_text(encoding='utf-8')}".split("\n--- ")[1:]:
            title, *lines = block.splitlines()
            case = Case(f"{path.stem}/{title}", title.partition(":")[0], SCHEMAS)
            for line in lines:
                _read_line(line, case)
            cases.append(case)
    return cases


def shared_cases(name):
    folder = shared("data/sql")
    rows = [json.loads(line) for line in (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    files = {
        file: Schemas(json.loads((folder / file).read_text())) for file in {r.get("schema_file") for r in rows} - {None}
    }
    return [
        Case(
            row["id"],
            row["dialect"],
            files.get(row.get("schema_file")) or Schemas(row["schema"]),
            row["sql"],
            {name.lower() for name in row["inputs"]},
            {name.lower() for name in row["outputs"]},
            _lowered(row["direct"]),
            _lowered(row["indirect"]) if "indirect" in row else None,
        )
        for row in rows
    ]


def _lowered(rows):
    return {tuple(part.lower() for part in row) for row in rows}


def _read_line(line, case):
    mark, label = line[:4], line[4:].lower()
    if mark == "--> ":
        target, _, columns = f"{label} ".partition(": ")
        case.outputs.add(target := target.strip())
        for name, _, sources in (column.partition(" = ") for column in columns.split(";") if column.strip()):
            for source in _sources(sources, name.strip(), case):
                case.direct.add((*source, target, name.strip()))
                case.inputs.add(source[0])
    elif mark == "--< ":
        case.inputs.update(map(_table, label.split()))
    elif mark.strip() == "--|":
        case.indirect = set(_sources(label, None, case))
    elif mark == "--! ":
        case.problems += label.split()
    else:
        case.sql += f"{line}\n"


def _sources(text, target_column, case):
    for label in shlex.split(text):
        name, _, column = label.rpartition("::" if "::" in label else ".")
        column, *kinds = column.split(":")
        case.kinds.update((_table(name), column, target_column, kind) for kind in kinds)
        yield _table(name), column


def _table(name):
    return f"raw.{name}" if f"raw.{name}" in TABLES else name
