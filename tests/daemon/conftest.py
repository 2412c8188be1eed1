import pytest
from support.site import Site


@pytest.fixture
def site():
    with Site() as started:
        yield started


@pytest.fixture
def other_site():
    with Site("127.0.0.2") as started:
        yield started
