"""Operators that read a source, or deliver what it changed."""

from .markers import FileMarkerSensor, ObjectMarkerSensor
from .quality import QualityOperator
from .sources import (
    DatabaseOperator,
    DataLensOperator,
    DbtOperator,
    HiveMetastoreOperator,
    ObjectStoreOperator,
    OmniOperator,
    QueryLogOperator,
    SqlFilesOperator,
)
from .sync import PublishOperator, RetraceOperator, SyncOperator

__all__ = [
    "DataLensOperator",
    "DatabaseOperator",
    "DbtOperator",
    "FileMarkerSensor",
    "HiveMetastoreOperator",
    "ObjectMarkerSensor",
    "ObjectStoreOperator",
    "OmniOperator",
    "PublishOperator",
    "QualityOperator",
    "QueryLogOperator",
    "RetraceOperator",
    "SqlFilesOperator",
    "SyncOperator",
]
