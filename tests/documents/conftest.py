import json
import subprocess

import pytest

from harness.engine import skiff
from harness.ocr_models import DEFAULT_MODELS


@pytest.fixture(scope="session")
def ocr():
    """Runs `skiff ocr` with PP-OCRv6. It must end with `status`."""

    def run(*arguments, status=0):
        command = [*skiff().command, "ocr", *DEFAULT_MODELS, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert status is None or result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def read(ocr):
    """The JSON of each page."""

    def run(*arguments, status=0):
        return list(map(json.loads, ocr(*arguments, "--json", status=status).stdout.splitlines()))

    return run
