"""Counts the operations of a model's convolutions, matrix products and recurrent layers."""

import math
import re
from pathlib import Path

from harness.arrays import input_files
from harness.engine import skiff


def _shapes(text: str) -> list[list[int]]:
    return [[*map(int, re.findall(r"\d+", sizes))] for sizes in re.findall(r"\[(.*?)\]", text)]


def _products(op: str, inputs: list[list[int]], output: list[int]) -> int:
    if len(inputs) < 2:  # The transposes around a convolution have its name too.
        return 0
    x, weights, *_ = inputs
    if "conv" in op.lower():
        if weights[0] == 1 and x == output:  # So has ONNX's sum with the bias.
            return 0
        return math.prod((x if "transpose" in op.lower() else output) + weights[1:])
    if op.startswith(("matmul", "MatMul", "mul", "linear")) and op != "multiply":
        return math.prod(output) * x[-1]
    if op == "rnn":
        return x[0] * x[1] * sum(math.prod(shape) for shape in inputs if len(shape) == 2)
    return 0


def count(model: Path, sample: Path) -> int:
    """By their definitions: a kernel that saves multiplications can seem to pass the peak."""
    feeds = [f"--input={name}={path}" for name, path in input_files(sample).items()]
    options = ["--no-optimize", "--profile", "--runs=1", "--warmup=0"]
    total = 0
    for entry in skiff().query("bench", str(model), *feeds, *options)["profile"]:
        inputs, outputs = map(_shapes, entry["shapes"].split("->"))
        total += 2 * _products(entry["op"].removeprefix("pd_op."), inputs, outputs[0])
    return total
