"""Checks as OpenLineage inputs, which is where Marquez shows assertions."""

from collections.abc import Sequence
from typing import Any

from openlineage.client.event_v2 import InputDataset
from openlineage.client.facet_v2 import data_quality_assertions_dataset as assertions
from openlineage.client.facet_v2 import data_quality_metrics_input_dataset as metrics

from ..model import Dataset, DatasetId, DatasetKind
from ..openlineage import PRODUCER
from ..openlineage.facets import Published
from ..store import Store, graph
from .results import Check, Result, Status


def checked_inputs(store: Store, datasets: Sequence[DatasetId], checks: Sequence[Check] = ()) -> list[InputDataset]:
    """A described table goes with all its facets, since Marquez clears what a mention leaves out."""
    named = [dataset for dataset in dict.fromkeys(datasets) if dataset.namespace]
    with store.reading() as connection:
        described = graph.described(connection, named)
    inputs = []
    for dataset in named:
        published = Published(described.get(dataset) or Dataset(dataset, DatasetKind.TABLE))
        results = [result for check in checks if check.dataset == dataset for result in check.results]
        facets = published.facets(typed=dataset in described)
        inputs.append(InputDataset(*published.id, facets=facets, inputFacets=_quality_facets(results, published)))
    return inputs


def _quality_facets(results: Sequence[Result], published: Published) -> dict[str, Any]:
    facets: dict[str, Any] = {}
    if results:
        listed = [_assertion(result, _column(result, published)) for result in results]
        facets["dataQualityAssertions"] = assertions.DataQualityAssertionsDatasetFacet(listed, producer=PRODUCER)
    if counted := [result for result in results if result.rows is not None]:
        # The facet has room for one set of rows, so it tells of the first partition.
        alike = [result for result in counted if result.partition == counted[0].partition]
        columns = {
            name: metrics.ColumnMetrics(nullCount=result.bad_rows)
            for result in alike
            if result.type == "not_null" and (name := _column(result, published))
        }
        facets["dataQualityMetrics"] = metrics.DataQualityMetricsInputDatasetFacet(
            columns, rowCount=counted[0].rows, producer=PRODUCER
        )
    return facets


def _assertion(result: Result, column: str | None) -> assertions.Assertion:
    return assertions.Assertion(
        assertion=result.type or "rule",
        success=result.status is Status.PASS,
        column=column,
        severity="warn" if result.status is Status.WARN else "error",
        name=result.label or None,
        expected=f"at most {result.limit} bad rows" if result.limit else None,
        actual=f"{result.bad_rows} bad rows of {result.rows}" if result.rows else result.status.value,
    )


def _column(result: Result, published: Published) -> str | None:
    return published.field_names.get(result.columns[0], result.columns[0]) if len(result.columns) == 1 else None
