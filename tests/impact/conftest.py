import pytest

from fieldline.store import Store


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    if request.param == "sqlite":
        opened = Store.at_path(tmp_path / "store.db")
    else:
        server = request.getfixturevalue("postgres")
        opened = Store(server.url(server.create_database(), "postgresql+psycopg"))
    yield opened
    opened.close()
