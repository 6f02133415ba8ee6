"""Runs a model from its files, so that Paddle and Skiff start from the same bytes."""

from pathlib import Path

import paddle

from harness.arrays import load_inputs, save_outputs
from harness.formats import Format
from harness.in_paddle import FORMAT


def run(model: Path, folder: Path) -> None:
    """Reads folder/inputs and writes folder/expected.

    This uses the executor, not the inference predictor: it runs the ops as they are stored, with
    no fusion, and it takes every dtype.
    """
    executor = paddle.static.Executor(paddle.CPUPlace())
    with paddle.static.scope_guard(paddle.static.Scope()):
        prefix = str(model.with_suffix(""))
        program, input_names, outputs = paddle.static.load_inference_model(prefix, executor)
        if FORMAT is Format.PDMODEL:
            for name in input_names:  # Published models declare sizes that nobody keeps to.
                program.global_block().var(name).desc.set_need_check_feed(False)
        feed = load_inputs(folder / "inputs")
        save_outputs(folder / "expected", executor.run(program, feed, outputs))
