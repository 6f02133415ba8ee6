"""A custom op, compiled by Paddle's own tools."""

import functools
import tempfile
from pathlib import Path
from typing import Any

from paddle.utils.cpp_extension import load

from harness.in_paddle.run import run


@functools.cache
def _library() -> Any:
    here = Path(__file__).parent
    # The toolchain's libstdc++ may be newer than the one that Paddle has loaded.
    sources = [here / "decayed_sum.cpp", here / "older_libstdcxx.cpp"]
    with tempfile.TemporaryDirectory() as folder:
        return load(
            "custom",
            list(map(str, sources)),
            ["-O0", "-g0"],
            extra_ldflags=["-Wl,--gc-sections"],
            build_directory=folder,
        )


def decayed_sum(x: Any, decay: float) -> Any:
    return _library().decayed_sum(x, decay)


def run_with_custom_op(model: Path, folder: Path) -> None:
    _library()
    run(model, folder)
