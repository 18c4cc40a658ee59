"""The model as OpenLineage facets and events, and their way out through Airflow's transport."""

from .. import __version__

PRODUCER = f"pkg:generic/airflow-provider-fieldline@{__version__}"
