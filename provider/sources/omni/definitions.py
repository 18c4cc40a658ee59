"""What lineage needs to know of Omni's objects. No filter's value has a place here.

In a definition, None means that this layer says nothing, so the layer below shows through.
"""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from ...model import EdgeKind, Problem

Names = tuple[str, ...]
Uses = tuple[tuple[str, EdgeKind], ...]  # field references, and how each one counts
DIMENSION, MEASURE, PARAMETER = "dimension", "measure", "parameter"
IN_QUERY = "query:"  # in front of a field that a filter takes from another query, so that it needs no join


class Definition(Struct, frozen=True, omit_defaults=True):
    pass


D = TypeVar("D", bound=Definition)


def overlay(lower: D | None, upper: D) -> D:
    """Dictionaries are merged by name, and anything else is replaced."""
    if lower is None:
        return upper
    values = []
    for below, above in zip(astuple(lower), astuple(upper), strict=True):
        if isinstance(above, dict) and below:
            changed = {
                name: overlay(below.get(name), value) if isinstance(value, Definition) else value
                for name, value in above.items()
            }
            values.append(below | changed)
        else:
            values.append(below if above is None else above)
    return type(upper)(*values)


class Calculation(Definition, frozen=True):
    uses: Uses = ()
    label: str = ""


class Query(Definition, frozen=True):
    """A tile's query, or a query view's. `sql` overrides the fields and filters."""

    table: str = ""
    topic: str = ""
    fields: Names = ()
    aliases: dict[str, str] = {}
    filters: Names = ()
    sorts: Names = ()
    calculations: dict[str, Calculation] = {}
    join_paths: dict[str, Names] = {}  # the views on the way to a view
    grouped: bool = True
    sql: str | None = None


class FieldDef(Definition, frozen=True):
    role: str
    sql: str | None = None
    aggregate: str | None = None
    bucketed: bool | None = None  # into groups or bins
    duration: Names | None = None  # the SQL of its two ends
    distinct_on: str | None = None
    filters: Names | None = None
    partitions: Names | None = None  # fields that set its level of detail or its window, or rank its top values
    binds: Names | None = None  # the fields that a parameter filters
    choices: Names | None = None  # the columns that a parameter can put into SQL
    extends: Names | None = None
    ignored: bool | None = None
    aliases: Names | None = None
    label: str | None = None
    description: str | None = None
    type: str | None = None
    tags: Names | None = None

    def is_plain(self) -> bool:
        """Whether it can be a column as it stands."""
        return self.role == DIMENSION and not (self.duration or self.extends or "{" in (self.sql or ""))

    def logic(self) -> tuple[object, ...]:
        """The parts that decide its lineage."""
        return self.sql, self.aggregate, self.duration, self.distinct_on, self.filters, self.partitions, self.bucketed


class Table(Definition, frozen=True):
    """Where a view's rows come from."""

    catalog: str | None = None
    schema: str | None = None
    name: str | None = None
    stem: str | None = None  # of the file, which stands in for the name
    sql: str | None = None
    query: Query | None = None
    uploaded: bool | None = None

    def parts(self) -> tuple[str | None, str | None, str | None]:
        return self.catalog, self.schema, self.name or self.stem


class Dbt(Definition, frozen=True):
    name: str = ""
    database: str = ""
    schemas: Names = ()  # where dbt may have built it, the default first


class ViewDef(Definition, frozen=True):
    table: Table | None = None
    fields: dict[str, FieldDef] = {}
    clashes: Names | None = None  # names that both a dimension and a measure have
    extends: Names | None = None
    template: bool | None = None
    ignored: bool | None = None
    dbt: Dbt | None = None
    label: str | None = None
    description: str | None = None
    tags: Names | None = None
    grants: Names | None = None


class Join(Definition, frozen=True):
    left: str
    right: str
    sql: str
    aliases: dict[str, str] = {}  # to the view that each stands for
    reversible: bool = False


class TopicDef(Definition, frozen=True):
    base_view: str | None = None
    joined: dict[str, str] = {}  # each view, and the one that it is joined from ("" for the base view)
    joins: tuple[Join, ...] | None = None
    views: dict[str, ViewDef] = {}
    filters: dict[str, Names] = {}  # by the parameter that sets them
    conditions: dict[str, str] = {}  # likewise
    user_attributes: Names | None = None
    grants: Names | None = None
    cache_policy: str | None = None
    extends: Names | None = None
    template: bool | None = None
    members: Names | None = None  # the topics of a composite topic
    shared: dict[str, FieldDef] = {}  # its own fields
    mappings: dict[str, Names] = {}  # the fields behind each of its dimensions
    label: str | None = None
    description: str | None = None
    group: str | None = None
    spelling: str | None = None  # of its name, which a URL needs
    owners: Names | None = None


class Layer(Definition, frozen=True):
    """A shared model, or what a workbook or a tile adds to one."""

    views: dict[str, ViewDef] = {}
    topics: dict[str, TopicDef] = {}
    joins: tuple[Join, ...] = ()
    constants: dict[str, str] = {}
    schemas: dict[str, str] = {}  # dynamic ones, and the schema that each is modelled on
    cache_policies: dict[str, str] = {}  # and how long each keeps a result
    default_cache_policy: str = ""
    grants: dict[str, str] = {}  # and the user attribute that each tests


class Tile(Definition, frozen=True):
    key: str
    name: str
    query: Query
    hidden: bool = False
    query_model: str = ""
    dashboard_filters: Names = ()
    swaps: dict[str, Names] = {}  # the fields that a viewer can put in the place of one, or add under ""


class Contents(Definition, frozen=True):
    """What is in a document."""

    model_id: str
    tiles: tuple[Tile, ...] = ()
    workbook: Layer = Layer()
    query_models: dict[str, Layer] | None = None  # only the export has them
    gaps: tuple[Problem, ...] = ()  # what Omni's answer lacked
