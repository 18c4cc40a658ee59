"""What Airflow lists for this provider. It imports nothing, since every Airflow process loads it."""

from typing import Any


def get_provider_info() -> dict[str, Any]:
    return {
        "package-name": "airflow-provider-fieldline",
        "name": "Fieldline",
        "description": "Column lineage from raw table to dashboard tile.",
        "connection-types": [
            _connection_type("omni", "Omni", {"host": "Base URL", "password": "API key"}, "https://acme.omniapp.co"),
            _connection_type(
                "datalens",
                "DataLens",
                {"host": "API URL", "login": "Organisation id", "password": "IAM token"},
                "https://api.datalens.tech",
                service_account_key="Service-account key (JSON)",
            ),
            _connection_type(
                "atlas", "Atlas", {"host": "URL", "login": "User", "password": "Password"}, "http://atlas:21000"
            ),
            _connection_type("datahub", "DataHub", {"host": "GMS URL", "password": "Token"}, "http://datahub-gms:8080"),
            _connection_type(
                "openmetadata", "OpenMetadata", {"host": "URL", "password": "Bot token"}, "http://om:8585"
            ),
        ],
    }


def _connection_type(kind: str, name: str, labels: dict[str, str], host: str, **secrets: str) -> dict[str, Any]:
    """`labels` rename the standard fields that the form shows, and `secrets` are fields of its own."""
    return {
        "connection-type": kind,
        "hook-name": name,
        "hook-class-name": f"fieldline.hooks.{kind}.{name}Hook",
        "ui-field-behaviour": {
            "hidden-fields": [field for field in ("schema", "port", "login", "password") if field not in labels],
            "relabeling": labels,
            "placeholders": {"host": host},
        },
        "conn-fields": {
            field: {"label": label, "schema": {"type": ["string", "null"], "format": "password"}}
            for field, label in secrets.items()
        },
    }
