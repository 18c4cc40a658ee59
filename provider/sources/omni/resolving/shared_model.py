"""A shared model, and the datasets that stand for its views and topics."""

from dataclasses import dataclass, field
from functools import cached_property

from ....model import DatasetId, Problem
from .. import problems
from ..definitions import Layer
from .database import Database
from .scope import Scope, View


@dataclass
class SharedModel:
    namespace: str
    id: str
    name: str
    layer: Layer
    connection: str
    database: Database | None  # None if the connection is not mapped
    is_listed: bool = True  # if not, it has no datasets, and tiles get their edges straight from columns
    is_missing: bool = False
    types: dict[str, str] = field(default_factory=dict)  # by `view.field`, as Omni reports them

    @cached_property
    def scope(self) -> Scope:
        return Scope([self.layer])

    def view_id(self, name: str) -> DatasetId:
        return DatasetId(self.namespace, f"view.{self.id}.{name}")

    def topic_id(self, name: str) -> DatasetId:
        return DatasetId(self.namespace, f"topic.{self.id}.{name}")

    def listed_view(self, name: str) -> View | None:
        """The view of this name, if it is a dataset."""
        view = self.scope.view(name) if self.is_listed and name in self.layer.views else None
        return view if view and not view.definition.template else None

    def lists_topic(self, name: str) -> bool:
        return self.is_listed and name in self.layer.topics and not self.layer.topics[name].template

    def unknown(self, kind: str, name: str) -> Problem:
        return problems.missing_model(self.id) if self.is_missing else problems.unknown(kind, name)

    def unmapped(self) -> Problem:
        return problems.unmapped_connection(self.connection)
