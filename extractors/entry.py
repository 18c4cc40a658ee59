"""Where the extractor and the mixin hand over to the code that is too heavy to load before the first event."""

import gc
from collections.abc import Callable
from typing import Any

from airflow.providers.openlineage.extractors import OperatorLineage

from fieldline.tasks.work import Work


def event_lineage(
    operator: Any, task_instance: Any, describe: Callable[[], Work | None], *, failed: bool, with_sql: bool
) -> OperatorLineage[Any, Any]:
    # In the listener's fork, one collection copies all of Airflow's memory, which costs more than the whole event.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from .event import TaskEvent

        return TaskEvent(operator, task_instance, failed=failed, with_sql=with_sql).lineage(describe)
    finally:
        if was_collecting:
            gc.enable()
