"""Runs a model from its files, so that Paddle and Skiff start from the same bytes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from harness.arrays import load_inputs, load_lods, save_outputs
from harness.formats import Format
from harness.in_paddle import FORMAT

# Takes a program file and an executor. Gives the program, its inputs' names and its outputs.
type Loader = Callable[[Path, Any], Any]


def load(model: Path, executor: Any) -> Any:
    return paddle.static.load_inference_model(str(model.with_suffix("")), executor)


def _feed(folder: Path) -> dict[str, Any]:
    feed: dict[str, Any] = load_inputs(folder)
    for name, lod in load_lods(folder).items():
        rows, feed[name] = feed[name], paddle.base.core.Tensor()
        feed[name].set(rows, paddle.CPUPlace())
        feed[name].set_lod(lod)
    return feed


def run(model: Path, folder: Path, load: Loader = load) -> None:
    """Reads folder/inputs and writes folder/expected.

    This uses the executor, not the inference predictor: it runs the ops as they are stored, with
    no fusion, and it takes every dtype.
    """
    executor = paddle.static.Executor(paddle.CPUPlace())
    with paddle.static.scope_guard(paddle.static.Scope()):
        program, input_names, outputs = load(model, executor)
        if FORMAT is Format.PDMODEL:
            for name in input_names:  # Published models declare sizes that nobody keeps to.
                program.global_block().var(name).desc.set_need_check_feed(False)
        feed = {name: x for name, x in _feed(folder / "inputs").items() if name in input_names}
        # Paddle's own conversion to NumPy refuses ragged results.
        results = executor.run(program, feed, outputs, return_numpy=False)
        save_outputs(folder / "expected", map(np.array, results))
