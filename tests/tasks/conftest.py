import os
from importlib import metadata

import pytest

from harness import engine
from harness.zoo import Zoo

os.environ |= {
    "PADDLE_PDX_CACHE_HOME": "build/paddlex",
    "PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK": "True",
    # With oneDNN, Paddle 3.3 crashes on models that Paddle 2 exported.
    "PADDLE_PDX_ENABLE_MKLDNN_BYDEFAULT": "False",
}

# PaddleX looks for OpenCV by the name of the build that needs a display's libraries.
_version = metadata.version
metadata.version = lambda name: _version(name + "-headless" * (name == "opencv-contrib-python"))


@pytest.fixture(scope="session")
def zoo():
    return (Zoo.from_environment() or pytest.skip("SKIFF_MODEL_ZOO is not set")).root


@pytest.fixture(scope="session")
def predict():
    return lambda *arguments: engine.skiff().query("predict", *map(str, arguments))
