import shutil
from contextlib import ExitStack

import duckdb
import pytest
import yaml

from fieldline.demo import dashboards, datalens_standin
from fieldline.demo.folder import lay_out, run_nightly_etl
from fieldline.demo.loopback import serving
from fieldline.model import WAREHOUSE_KINDS
from fieldline.publish.delivery import publish
from tests.support.catalogs.atlas import Atlas
from tests.support.catalogs.datahub import DataHub
from tests.support.catalogs.openmetadata import OpenMetadata

STAND_INS = {"atlas": Atlas, "datahub": DataHub, "openmetadata": OpenMetadata}


class Company:
    """The demo's company in the test's workspace, and a catalog to publish it to."""

    def __init__(self, workspace, stack):
        self.workspace, self._stack, self.omni = workspace, stack, dashboards.omni()
        self.sections = {}

    def build(self):
        workspace, folder = self.workspace, self.workspace.folder / "demo"
        lay_out(folder)
        run_nightly_etl(folder)
        with duckdb.connect(folder / "shop.duckdb") as warehouse:
            warehouse.execute((folder / "airflow_sql/customer_value.sql").read_text())
        shutil.copytree(folder / "etl", workspace.folder / "etl")
        shutil.copy(folder / "airflow_sql/customer_value.sql", workspace.folder / "etl")
        workspace.connect("dwh", conn_type="duckdb", host=str(folder / "shop.duckdb"))
        workspace.connect("omni", conn_type="omni", host=self.serve(self.omni), password=self.omni.api_key)
        login = {"login": datalens_standin.ORGANISATION, "password": datalens_standin.TOKEN}
        workspace.connect("datalens", conn_type="datalens", host=self.serve(dashboards.datalens()), **login)
        config = yaml.safe_load((folder / "fieldline.yaml").read_text())
        self.sections = {key: config[key] for key in ("warehouses", "sources", "tags")}
        workspace.configure(**self.sections)
        for source in config["sources"]:
            assert not workspace.sync(source).failure

    def serve(self, stand_in):
        return self._stack.enter_context(serving(stand_in.answer))

    def attach(self, kind, **options):
        catalog = STAND_INS[kind]()
        catalog.url = self.serve(catalog)
        self.workspace.connect("catalog", conn_type=kind, host=catalog.url, login="admin", password=f"{kind}-secret")
        if kind == "openmetadata" and self.sections.get("sources"):
            options.setdefault("warehouses", {"dwh": "dwh"})
            for name, table in self.workspace.datasets().items():
                if table.kind in WAREHOUSE_KINDS:
                    catalog.add("table", f"dwh.{name}", [field.name for field in table.fields])
        self.sections["destinations"] = {"catalog": {"type": kind, "conn_id": "catalog", **options}}
        self.workspace.configure(**self.sections)
        return catalog

    def publish(self, **options):
        with self.workspace.project() as project:
            (delivery,) = publish(project, ["catalog"], **options)
        return delivery

    def edit(self, name, old, new):
        path = self.workspace.folder / "etl" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        self.workspace.sync("etl")


@pytest.fixture
def empty(workspace, monkeypatch):
    monkeypatch.setattr("fieldline.publish.sending.RETRY_DELAYS", ())
    with ExitStack() as stack:
        yield Company(workspace, stack)


@pytest.fixture
def company(empty):
    empty.build()
    return empty
