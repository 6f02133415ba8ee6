from contextlib import closing

import pytest

from harness import engine
from harness.oracle import Oracle


@pytest.fixture(scope="session")
def oracle():
    with closing(Oracle()) as oracle:
        yield oracle


@pytest.fixture(scope="session")
def skiff():
    return engine.skiff()


@pytest.fixture(params=[[], ["--no-optimize"]], ids=["tuned", "plain"])
def options(request):
    """Runs a test with Skiff's graph passes, and again without them."""
    return request.param
