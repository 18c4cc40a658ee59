"""The DAG that runs the quality rules."""

from collections.abc import Iterator

from airflow.sdk import DAG

from .deployment import Deployment


def quality_dags(deployment: Deployment) -> Iterator[DAG]:
    yield from ()
