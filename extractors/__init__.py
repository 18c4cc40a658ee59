"""OpenLineage extractors for operators that others wrote, and a mixin for your own."""

from fieldline.tasks.work import Load, Sql

from .mixin import SqlLineageMixin
from .sql import SqlExtractor

__all__ = ["Load", "Sql", "SqlExtractor", "SqlLineageMixin"]
