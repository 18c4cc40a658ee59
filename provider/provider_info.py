"""What Airflow lists for this provider. It imports nothing, since every Airflow process loads it."""

from typing import Any


def get_provider_info() -> dict[str, Any]:
    return {
        "package-name": "airflow-provider-fieldline",
        "name": "Fieldline",
        "description": "Column lineage from raw table to dashboard tile.",
    }
