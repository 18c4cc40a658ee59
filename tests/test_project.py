import subprocess
import sys

import pytest

from fieldline.errors import ConfigError
from fieldline.project import Project


@pytest.mark.parametrize(
    ("variable", "value"), [("AIRFLOW__CORE__EXECUTOR", "LocalExecutor,CeleryExecutor"), ("ASTRO_DEPLOYMENT_ID", "c1")]
)
def test_the_default_store_is_refused_where_tasks_share_no_disk(workspace, variable, value):
    workspace.config_file.write_text("")
    project = Project.in_airflow()
    workspace.setenv(variable, value)
    with pytest.raises(ConfigError, match="share no disk"):
        project.store.close()


def test_the_provider_is_cheap_to_import():
    program = "import sys, fieldline.provider_info; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"airflow", "sqlglot", "pydantic", "sqlalchemy"} & set(loaded)


def test_airflow_lists_the_provider_and_its_connection_types():
    from airflow.providers_manager import ProvidersManager

    manager = ProvidersManager()
    assert "airflow-provider-fieldline" in manager.providers
    assert [manager.hooks[kind].hook_name for kind in ("omni", "datalens")] == ["Omni", "DataLens"]
