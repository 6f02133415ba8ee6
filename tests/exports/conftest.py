import os
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from harness import engine
from harness.cache import digest, make_once
from harness.oracle import CACHE, Oracle


@pytest.fixture(scope="session")
def skiff():
    return engine.skiff()


@pytest.fixture(scope="session")
def oracle():
    with closing(Oracle()) as oracle:
        yield oracle


@pytest.fixture(scope="session")
def export():
    """Runs from_SOURCE.py in its own environment, and returns the folder that it has filled."""

    def export(source, *arguments):
        script = Path(__file__).with_name(f"from_{source}.py")
        python = Path(os.environ[f"SKIFF_{source.upper()}"], "bin/python")
        return make_once(
            CACHE.with_name("exports") / source,
            digest(script.read_bytes(), bytes(python)),
            "-".join(arguments),
            lambda folder: subprocess.run([python, script, *arguments, folder], check=True),
        )

    return export
