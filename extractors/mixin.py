"""For authors of operators: lineage that needs no registration."""

from typing import Any

from airflow.providers.openlineage import conf
from airflow.providers.openlineage.extractors import OperatorLineage

from fieldline.tasks.work import Work

from .entry import event_lineage
from .known import work_of


class SqlLineageMixin:
    """Goes before the operator's other bases. By default it traces `self.sql` on `self.conn_id`."""

    def sql_work(self) -> Work | None:
        """Called before and after `execute`, so it may use what that leaves behind. None while that is unknown."""
        return work_of(self, {})

    def get_openlineage_facets_on_start(self) -> OperatorLineage[Any, Any]:
        return _lineage(self, None, failed=False)

    def get_openlineage_facets_on_complete(self, task_instance: Any) -> OperatorLineage[Any, Any]:
        return _lineage(self, task_instance, failed=False)

    def get_openlineage_facets_on_failure(self, task_instance: Any) -> OperatorLineage[Any, Any]:
        return _lineage(self, task_instance, failed=True)


def _lineage(operator: SqlLineageMixin, task_instance: Any, *, failed: bool) -> OperatorLineage[Any, Any]:
    return event_lineage(operator, task_instance, operator.sql_work, failed=failed, with_sql=conf.is_source_enabled())
