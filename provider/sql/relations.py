"""What tables and queries have in common: named values in order, and perhaps more that are not known."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlglot import exp

from .flow import GAP, IDENTITY, NOTHING, Origins, through

MAX_FIELD_DEPTH = 5  # a struct that is nested deeper counts as a whole


class Unnamed(str):
    """The stand-in name of a column that has no alias."""


class Value:
    """A column of a relation, or the result of an expression. Never changed once made."""

    __slots__ = ("fields", "name", "node", "origins", "type")

    def __init__(
        self,
        name: str,
        origins: Origins,
        type: str | exp.DataType = "",
        node: exp.Expr | None = None,
        fields: "Relation | None" = None,
    ) -> None:
        self.name = name
        self.origins = origins
        self.type = type
        self.node = node  # the last expression on the way that was more than a copy
        self.fields = fields  # of a struct that the SQL itself builds, or of the structs in such an array

    def named(self, name: str) -> "Value":
        return Value(name, self.origins, self.type, self.node, self.fields)

    def after(self, kind: int, also: Origins = NOTHING, depth: int = 0) -> "Value":
        """This value after a step that keeps its shape, and that `also` bears on."""
        fields = self.fields.after(kind, also, depth + 1) if self.fields and depth < MAX_FIELD_DEPTH else None
        return Value(self.name, through(self.origins, kind) | also, self.type, self.node, fields)


def blend(values: Sequence[Value]) -> Value:
    """One column that several feed, as in a UNION. The first gives the name."""
    first = values[0]
    if len(values) == 1:
        return first
    node = next((value.node for value in values if value.node is not None), None)
    feeding = [value for value in values if value.origins or value.fields]
    shapes = [value.fields for value in feeding if value.fields and not value.fields.unlisted]
    fields = None
    if shapes and len(shapes) == len(feeding) and len({len(shape.values) for shape in shapes}) == 1:
        fields = Relation([blend(column) for column in zip(*(shape.values for shape in shapes), strict=True)])
    return Value(first.name, NOTHING.union(*[value.origins for value in values]), first.type, node, fields)


class Unlisted(NamedTuple):
    """Columns that exist but whose names are not known, such as those of a table with no schema."""

    tables: tuple[str, ...] = ()  # each feeds such a column from its own column of that name
    origins: Origins = NOTHING  # these feed all of them
    hidden: frozenset[str] = frozenset()  # lower-case names that are known not to be among them
    kind: int = IDENTITY

    def value(self, name: str) -> Value:
        return Value(name, self.origins.union([(table, name, self.kind) for table in self.tables]))

    def without(self, names: Iterable[str]) -> "Unlisted":
        return self._replace(hidden=self.hidden.union(name.lower() for name in names))


UNTRACED = Unlisted(origins=GAP)  # what a problem leaves in place of a table


class Relation:
    __slots__ = ("_values", "index", "placed", "table", "unlisted")

    def __init__(self, values: list[Value], unlisted: tuple[Unlisted, ...] = (), placed: int | None = None) -> None:
        self._values = values
        self.index: dict[str, tuple[Value, ...]] = {}  # by lower-case name; filled by the first lookup
        self.table = ""  # its name, if it is a stored table
        self.unlisted = unlisted
        # How many values stand before the first unlisted column, and so at a known position.
        self.placed = len(values) if not unlisted else placed or 0

    @property
    def values(self) -> list[Value]:
        return self._values

    def names(self) -> list[str]:
        return [value.name for value in self._values]

    def lookup(self, lower_name: str) -> tuple[Value, ...]:
        """The values of this name, in any letter case."""
        index = self.index
        if not index:
            for value in self._values:
                key = value.name.lower()
                index[key] = (*index[key], value) if key in index else (value,)
        return index.get(lower_name, ())

    def get(self, name: str) -> Value | None:
        """The one value that this name can mean, listed or not."""
        if found := self.lookup(name.lower()):
            return closest(found, name)
        candidates = [unlisted for unlisted in self.unlisted if name.lower() not in unlisted.hidden]
        return candidates[0].value(name) if len(candidates) == 1 else None

    def renamed(self, names: Sequence[str]) -> "Relation":
        """With new names for the first columns, as in `AS t (a, b)`."""
        values = [value.named(name) for value, name in zip(self.values[: self.placed], names, strict=False)]
        if len(names) <= self.placed:
            return Relation(values + self.values[len(names) :], self.unlisted, self.placed)
        alike = len(self.unlisted) == 1 and not self.unlisted[0].tables and self.placed == len(self.values)
        origins = self.unlisted[0].origins if alike else GAP
        return Relation(values + [Value(name, origins) for name in names[self.placed :]])

    def after(self, kind: int, also: Origins = NOTHING, depth: int = 0) -> "Relation":
        unlisted = tuple(
            part._replace(origins=through(part.origins, kind) | also, kind=max(part.kind, kind))
            for part in self.unlisted
        )
        return Relation([value.after(kind, also, depth) for value in self.values], unlisted, self.placed)

    def unknown_tables(self) -> list[str]:
        return sorted({table for unlisted in self.unlisted for table in unlisted.tables})


class StoredRelation(Relation):
    """A table with a schema. Most queries use few of its columns, so values are made on demand."""

    __slots__ = ("_columns", "_names")

    def __init__(self, table: str, columns: Mapping[str, str]) -> None:
        super().__init__([])
        self.placed = len(columns)
        self.table = table
        self._columns = columns
        self._names = dict(zip(map(str.lower, columns), columns, strict=True))
        self.index = dict.fromkeys(self._names, ())

    @property
    def values(self) -> list[Value]:
        if not self._values:
            self._values = [self._value(name) for name in self._columns]
        return self._values

    def lookup(self, lower_name: str) -> tuple[Value, ...]:
        found = self.index.get(lower_name)
        if found == ():
            if len(self._names) == self.placed:
                found = (self._value(self._names[lower_name]),)
            else:  # some names differ only by case
                found = tuple(self._value(name) for name in self._columns if name.lower() == lower_name)
            self.index[lower_name] = found
        return found or ()

    def names(self) -> list[str]:
        return list(self._columns)

    def _value(self, name: str) -> Value:
        return Value(name, frozenset(((self.table, name, IDENTITY),)), self._columns[name])


def closest(found: Sequence[Value], name: str) -> Value | None:
    """Of values whose names differ at most by case, the one that is meant. None if that is ambiguous."""
    if len(found) > 1:
        found = [value for value in found if value.name == name] or found
        if any(value.origins != found[0].origins for value in found):
            return None
    return found[0]


def side_by_side(relations: Iterable[Relation]) -> Relation:
    values: list[Value] = []
    unlisted: list[Unlisted] = []
    placed = 0
    for relation in relations:
        if not unlisted:
            placed += relation.placed
        values += relation.values
        unlisted += relation.unlisted
    return Relation(values, tuple(dict.fromkeys(unlisted)), placed)


def unknown_table(name: str) -> Relation:
    return Relation([], (Unlisted((name,)),))


def untraced() -> Relation:
    return Relation([], (UNTRACED,))
