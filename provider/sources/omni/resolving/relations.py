"""Something with rows and named columns: a table, or the result of SQL or of a query."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ....model import DatasetId
from .. import problems
from ..definitions import Names
from .database import Located, in_any_case
from .lineage import NOTHING, Lineage, failing


@dataclass
class Relation:
    rows: Lineage = NOTHING  # what is read, and what decides the rows
    columns: dict[str, Lineage] = field(default_factory=dict)
    unlisted: Callable[[str], Lineage] | None = None  # finds a column, where `columns` may not hold them all
    names: Names | None = None  # of all its columns, as SQL would spell them
    table: DatasetId | None = None
    likely_names: Names | None = None  # where a column has several spellings, the one that `*` gives

    def column(self, name: str, place: str) -> Lineage:
        listed = name if name in self.columns else in_any_case(name, self.columns)
        if listed is not None:
            return self.columns[listed]
        return self.unlisted(name) if self.unlisted else failing(problems.unknown_column(name, place))


def of_table(table: Located) -> Relation:
    names = tuple(table.columns) if table.columns else None
    return Relation(Lineage(inputs=frozenset([table.id])), unlisted=table.column, names=names, table=table.id)


def broken(why: Lineage) -> Relation:
    """Each of its columns has the same problems."""
    return Relation(why, unlisted=lambda _: why)
