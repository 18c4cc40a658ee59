"""An operator for each type of source. Each takes that source's options as arguments."""

from .sync import SyncOperator


class DatabaseOperator(SyncOperator):
    source_type = "database"


class HiveMetastoreOperator(SyncOperator):
    source_type = "hive_metastore"


class ObjectStoreOperator(SyncOperator):
    source_type = "object_store"


class DbtOperator(SyncOperator):
    source_type = "dbt"


class SqlFilesOperator(SyncOperator):
    source_type = "sql_files"


class QueryLogOperator(SyncOperator):
    source_type = "query_log"


class OmniOperator(SyncOperator):
    source_type = "omni"


class DataLensOperator(SyncOperator):
    source_type = "datalens"
