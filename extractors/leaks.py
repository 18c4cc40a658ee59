"""Keeps a covered task's literals out of the parts of its events that Airflow fills in by itself.

Airflow has no public way to do this, so these are the two places that reach into its listener.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import attrs
from airflow.providers.common.compat.lineage.hook import get_hook_lineage_collector
from airflow.providers.openlineage.extractors import OperatorLineage, manager
from airflow.providers.openlineage.plugins.listener import get_openlineage_listener

from fieldline.openlineage import PRODUCER
from fieldline.openlineage.facets import FieldlineRunFacet

# Attributes that Airflow copies into its `airflow` facet, some only with `include_full_task_info`.
_HOLD_VALUES = (
    "sql", "_sql", "hql", "preoperator", "postoperator", "parameters", "bindings", "hiveconfs", "op_args", "op_kwargs",
    "copy_options", "_credential", "_encryption",
)  # fmt: skip


class _CoveredFacet(FieldlineRunFacet):
    """Marks the events to clean, since one adapter serves every task of a process."""


def sealed(lineage: OperatorLineage[Any, Any]) -> OperatorLineage[Any, Any]:
    if not lineage.inputs and not lineage.outputs:
        _forget_hook_sql()
    adapter = get_openlineage_listener().adapter
    for name in ("start_task", "complete_task", "fail_task"):
        if name not in vars(adapter):
            setattr(adapter, name, _cleaning(getattr(adapter, name)))
    marker = _CoveredFacet({"inputs": len(lineage.inputs), "outputs": len(lineage.outputs)}, producer=PRODUCER)
    return attrs.evolve(lineage, run_facets={**lineage.run_facets, "fieldline": marker})


def _forget_hook_sql() -> None:
    """For a task without datasets, Airflow would send each statement that its hooks ran as a `.query.N` job."""
    if getattr(manager, "_is_hook_lineage_collector_created", lambda: True)():  # making one takes seconds
        collector = get_hook_lineage_collector()  # type: ignore[no-untyped-call]
        for extra in getattr(collector.collected_assets, "extra", ()):
            if extra.key == "sql_job":
                extra.value.clear()


def _cleaning(send: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(send)
    def clean_and_send(*arguments: Any, **options: Any) -> Any:
        if isinstance(getattr(options.get("task"), "run_facets", {}).get("fieldline"), _CoveredFacet):
            if error := options.get("error"):
                options["error"] = _error_without_text(error)
            attributes = getattr(options.get("run_facets", {}).get("airflow"), "task", {})
            for name in _HOLD_VALUES:
                attributes.pop(name, None)
        return send(*arguments, **options)

    return clean_and_send


def _error_without_text(error: object) -> str:
    """A database's message quotes the statement, and often the row."""
    kind = type(error).__name__ if isinstance(error, BaseException) else "The task failed"
    state = getattr(error, "sqlstate", None) or getattr(error, "pgcode", None)
    return f"{kind}{f' (SQLSTATE {state})' if state else ''}. The message is in the task's log."
