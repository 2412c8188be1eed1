import pytest
from support.sample import built_sample

import newsgraph


@pytest.fixture(scope="module")
def sample():
    """The demo's sample, built and read-only."""
    with newsgraph.open(built_sample(), readonly=True) as opened:
        yield opened
