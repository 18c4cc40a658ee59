import pytest

from fieldline.store import Store


@pytest.fixture(params=["sqlite", "postgres"])
def store_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store.db"
    server = request.getfixturevalue("postgres")
    return server.url(server.create_database(), "postgresql+psycopg")


@pytest.fixture
def store(store_url):
    opened = Store(store_url)
    yield opened
    opened.close()
