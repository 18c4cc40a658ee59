import pytest

from tests.support.mariadb import running_mariadb
from tests.support.metastore import running_metastore
from tests.support.quality import Dwh, running_clickhouse, running_webhook
from tests.support.spark import private_network, running_spark


@pytest.fixture(scope="session")
def mariadb():
    with running_mariadb() as server:
        yield server


@pytest.fixture(scope="session")
def clickhouse():
    with running_clickhouse() as session:
        yield session


@pytest.fixture
def spark():
    with private_network(), running_metastore() as metastore, running_spark(metastore) as session:
        yield session


@pytest.fixture
def dwh(request, workspace, monkeypatch):
    """SQLite, unless the test names other engines."""
    kind = getattr(request, "param", "sqlite")
    server = None if kind in ("duckdb", "sqlite") else request.getfixturevalue(kind)
    if kind == "clickhouse":
        for (table,) in server.sql("SHOW TABLES"):
            server.sql(f"DROP TABLE `{table}`")
    return Dwh(workspace, kind, server, monkeypatch)


@pytest.fixture
def webhook(workspace):
    with running_webhook() as hook:
        workspace.connect("chat", conn_type="http", host=f"{hook.url}/hooks/webhook-secret")
        yield hook
