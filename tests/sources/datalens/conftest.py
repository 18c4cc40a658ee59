import pytest

from tests.support.datalens import Installation, connected, small_shop


@pytest.fixture
def site(workspace):
    with connected(workspace, Installation(small_shop())) as site:
        yield site
