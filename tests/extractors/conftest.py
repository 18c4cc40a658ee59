import pytest

from tests.support.extractors import registered


@pytest.fixture
def extractor(workspace, monkeypatch):
    with registered(monkeypatch):
        yield
