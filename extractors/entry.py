"""Where the extractor and the mixin hand over to the code that is too heavy to load before the first event."""

from collections.abc import Callable
from typing import Any

from airflow.providers.openlineage.extractors import OperatorLineage

from fieldline.tasks.preloading import collector_paused
from fieldline.tasks.work import Work


def event_lineage(
    operator: Any, task_instance: Any, describe: Callable[[], Work | None], *, failed: bool, with_sql: bool
) -> OperatorLineage[Any, Any]:
    with collector_paused():
        from .event import TaskEvent

        return TaskEvent(operator, task_instance, failed=failed, with_sql=with_sql).lineage(describe)
