"""Keeps what the operator's own lineage methods know and Fieldline does not."""

from typing import Any

from airflow.providers.openlineage.extractors import OperatorLineage
from airflow.providers.openlineage.extractors.base import DefaultExtractor
from openlineage.client.facet_v2 import external_query_run

from fieldline.tasks.outcome import Outcome

from .facets import Phase

_METHODS = [f"get_openlineage_facets_on_{event}" for event in ("start", "complete", "failure")]
_UNREAD = {"syntax", "unsupported", "too_large"}  # causes of problems that may have cost a table
_REPLACED = {"columnLineage", "sql", "extractionError"}  # the last two quote the SQL


class StockLineage:
    def __init__(self, operator: Any, task_instance: Any, phase: Phase) -> None:
        self._operator, self._instance, self._phase = operator, task_instance, phase

    def added_to(self, ours: OperatorLineage[Any, Any], traced: Outcome | None) -> OperatorLineage[Any, Any]:
        """A copy, as this may still be running when `ours` is sent."""
        owners = {getattr(self._operator, name).__qualname__.partition(".")[0] for name in self._methods()}
        lacks_tables = traced is None or any(problem.cause in _UNREAD for problem in traced.found.all_problems())
        run_facets = self._query_ids(traced.namespace if traced else "") | ours.run_facets
        # BaseSQLOperator's methods would only parse the SQL and ask the catalog a second time.
        knows_more = owners - {"BaseSQLOperator"} or getattr(self._operator, "check_results", None)
        is_asked = "SqlLineageMixin" not in owners and (lacks_tables or knows_more)
        theirs = (is_asked and self._extracted()) or OperatorLineage()
        covered = set() if lacks_tables else {dataset.namespace for dataset in (*ours.inputs, *ours.outputs)}
        return OperatorLineage(
            inputs=_joined(ours.inputs, theirs.inputs, covered),
            outputs=[] if self._phase is Phase.SKIPPED else _joined(ours.outputs, theirs.outputs, covered),
            run_facets=_kept(theirs.run_facets) | run_facets,
            job_facets=_kept(theirs.job_facets) | ours.job_facets,
        )

    def _methods(self) -> list[str]:
        return [name for name in _METHODS if hasattr(self._operator, name)]

    def _extracted(self) -> OperatorLineage[Any, Any] | None:
        extractor = DefaultExtractor(self._operator)
        if self._phase is Phase.STARTED:
            return extractor.extract()
        extract = extractor.extract_on_failure if self._phase is Phase.FAILED else extractor.extract_on_complete
        return extract(self._instance)

    def _query_ids(self, namespace: str) -> dict[str, Any]:
        """Snowflake's and Databricks' hooks send an event for each query, with its text. These go without it."""
        hook = vars(self._operator).get("_hook")
        query_ids = list(getattr(hook, "query_ids", None) or ())
        if hook is None or not query_ids:
            return {}
        hook.get_openlineage_database_specific_lineage = lambda _: None
        if not namespace:
            return {}
        from airflow.providers.openlineage.api import emit_query_lineage

        for number, query_id in enumerate(query_ids, 1):
            emit_query_lineage(
                query_id=query_id,
                query_source_namespace=namespace,
                job_name=f"{self._operator.dag_id}.{self._operator.task_id}.query.{number}",
                is_successful=self._phase is not Phase.FAILED,
                task_instance=self._instance,
            )
        facet = external_query_run.ExternalQueryRunFacet(query_ids[0], namespace)
        return {"externalQuery": facet} if len(query_ids) == 1 else {}


def _kept(facets: dict[str, Any] | None) -> dict[str, Any]:
    return {name: facet for name, facet in (facets or {}).items() if name not in _REPLACED}


def _joined(ours: list[Any], theirs: list[Any], covered: set[str]) -> list[Any]:
    """In the namespaces that Fieldline has covered, a name that it did not find is a wrong one."""
    joined = {(dataset.namespace, dataset.name.lower()): dataset for dataset in ours}
    added = []
    for dataset in theirs:
        dataset.facets = _kept(dataset.facets)
        if own := joined.get((dataset.namespace, dataset.name.lower())):
            dataset.name, dataset.facets = own.name, dataset.facets | own.facets
            ours = [dataset if other is own else other for other in ours]
        elif dataset.namespace not in covered:
            added.append(dataset)
    return [*ours, *added]
