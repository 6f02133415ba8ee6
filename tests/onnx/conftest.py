import pytest

from harness import engine


@pytest.fixture(scope="session")
def skiff():
    return engine.skiff()
