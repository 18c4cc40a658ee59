"""Runs in the environment of OpenMetadata's models. Reads routes and bodies from standard input, and validates each."""

import importlib
import importlib.util
import json
import sys
import types

# The package's own __init__ imports its whole ingestion framework.
package = sys.modules["metadata"] = (spec := importlib.util.find_spec("metadata")) and types.ModuleType("metadata")
package.__path__ = list(spec.submodule_search_locations)

MODELS = {
    "services/dashboardServices": ("services.createDashboardService", "CreateDashboardServiceRequest"),
    "dashboard/datamodels": ("data.createDashboardDataModel", "CreateDashboardDataModelRequest"),
    "charts": ("data.createChart", "CreateChartRequest"),
    "dashboards": ("data.createDashboard", "CreateDashboardRequest"),
    "lineage": ("lineage.addLineage", "AddLineageRequest"),
}

bodies = json.load(sys.stdin)
for route, body in bodies:
    module, name = MODELS[route]
    getattr(importlib.import_module(f"metadata.generated.schema.api.{module}"), name).model_validate(body)
print(len(bodies))
