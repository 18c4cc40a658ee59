"""What lineage needs of each entry. These are cached in the store, so they hold no literal, value or secret."""

from typing import Literal

from msgspec import Struct

from ...model import EdgeKind
from .formula import Formula


class _Part(Struct, frozen=True, omit_defaults=True):
    pass


class _Document(Struct, frozen=True, omit_defaults=True, tag_field="document", kw_only=True):
    description: str = ""

    def needs(self) -> tuple[str, ...]:
        """The ids of the entries that it is built on."""
        return ()

    def datasets(self) -> tuple[str, ...]:
        """Those among them whose fields it names."""
        return ()


class Connection(_Document, frozen=True):
    type: str
    hosts: tuple[str, ...] = ()
    port: int | None = None
    database: str = ""
    schema: str = ""


class Source(_Part, frozen=True):
    """Tables or a query. With neither, it is something that no warehouse holds."""

    title: str
    type: str
    connection_id: str
    tables: tuple[tuple[str, str, str], ...] = ()  # database, schema and name
    sql: str = ""
    columns: tuple[str, ...] = ()  # of the query


class Definition(_Part, frozen=True):
    """A field. In a chart's update, None stands for what stays as it is."""

    guid: str
    title: str | None = None
    mode: str | None = None  # "direct", "formula" or "parameter"
    avatar: str | None = None
    column: str | None = None
    formula: Formula | None = None
    refers_by_guid: bool | None = None
    aggregation: str | None = None
    cast: str | None = None
    original_type: str | None = None
    type: str | None = None
    role: str | None = None
    description: str | None = None


class DatasetDocument(_Document, frozen=True):
    sources: dict[str, Source]  # by avatar, which is one use of a source
    fields: tuple[Definition, ...]
    deciding: tuple[tuple[Definition, EdgeKind], ...] = ()  # the sides of joins, filters and row-level security
    masks: dict[str, str] = {}  # see `masks`

    def needs(self) -> tuple[str, ...]:
        return tuple(source.connection_id for source in self.sources.values())


class Use(_Part, frozen=True):
    """A field in a chart: shown, filtered on or sorted by."""

    dataset_id: str
    guid: str
    kind: EdgeKind = EdgeKind.IDENTITY
    title: str = ""  # as the chart last saw it
    label: str = ""  # what the chart calls it instead
    type: str = ""


class Update(_Part, frozen=True):
    action: Literal["add", "update", "delete"]
    dataset_id: str  # empty for every dataset of the chart
    field: Definition


class WizardChart(_Document, frozen=True):
    dataset_ids: tuple[str, ...]
    uses: tuple[Use, ...]
    updates: tuple[Update, ...] = ()
    links: tuple[dict[str, str], ...] = ()  # fields that stand for each other, by dataset

    def needs(self) -> tuple[str, ...]:
        return self.dataset_ids

    def datasets(self) -> tuple[str, ...]:
        return self.dataset_ids


class QlChart(_Document, frozen=True):
    connection_id: str
    sql: str  # empty where the query is not in a known dialect of SQL
    uses: tuple[Use, ...] = ()

    def needs(self) -> tuple[str, ...]:
        return (self.connection_id,)


class EditorChart(_Document, frozen=True):
    links: tuple[str, ...]

    def needs(self) -> tuple[str, ...]:
        return self.links


class Tab(_Part, frozen=True):
    title: str
    chart_ids: tuple[str, ...] = ()
    selectors: tuple[Use, ...] = ()


class Dashboard(_Document, frozen=True):
    tabs: tuple[Tab, ...]

    def needs(self) -> tuple[str, ...]:
        return *(chart_id for tab in self.tabs for chart_id in tab.chart_ids), *self.datasets()

    def datasets(self) -> tuple[str, ...]:
        return tuple(use.dataset_id for tab in self.tabs for use in tab.selectors)


Document = Connection | DatasetDocument | WizardChart | QlChart | EditorChart | Dashboard
