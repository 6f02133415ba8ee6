"""Gives random float32 weights to a program that was published without any."""

import io
import math
import shutil
from pathlib import Path

import numpy as np
import paddle

from harness.arrays import Array
from harness.in_paddle.stored_program import read_program

# Operands, as (op, position), that multiply or divide the signal value by value.
FACTORS = {
    ("batch_norm", 2),
    ("batch_norm", 3),
    ("layer_norm", 1),
    *((op, position) for op in ("multiply", "elementwise_mul") for position in (0, 1)),
}


def _filter(shape: tuple[int, ...], random: np.random.Generator) -> Array:
    """Rows of unit length and zero sum: they pass on what varies, and drop the common offset."""
    rows = random.standard_normal((shape[0], math.prod(shape[1:])))
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows.reshape(shape)


def _draw(use: tuple[str, int], shape: tuple[int, ...], random: np.random.Generator) -> Array:
    """Chooses values that neither shrink the signal nor swell it, layer after layer."""
    match use, shape:
        case _ if use in FACTORS:
            return np.exp(random.uniform(-0.15, 0.15, shape))
        case ("conv2d_transpose", _), (inputs, *outputs):
            return _filter((math.prod(outputs), inputs), random).T.reshape(shape)
        case _, (_, 1, _, _):  # Smoothing taps: zero-sum ones would erase flat regions.
            taps = random.dirichlet(np.full(math.prod(shape[1:]), 0.3), shape[0])
            return taps.reshape(shape)
        case _, (_, _, _, _):
            return _filter(shape, random)
        case _, (inputs, outputs):
            return _filter((outputs, inputs), random).T
        case ("batch_norm", 1), _:
            return random.uniform(-0.2, 0.2, shape)
        case _:  # A bias. It leans positive, so that most units are on.
            return random.uniform(0, 1.5, shape)


def _record(values: Array) -> bytes:
    dense = paddle.base.core.Scope().var("weight").get_tensor()
    dense.set(np.ascontiguousarray(values, np.float32), paddle.CPUPlace())
    record = io.BytesIO()
    paddle.save(dense, record, use_binary_format=True)
    return record.getvalue()


def seed_weights(graph: Path, folder: Path) -> None:
    """Copies `graph` into `folder`, and writes weights beside it."""
    program = read_program(graph)
    uses = {
        value: (op.type, position)
        for op in program.ops()
        for position, value in enumerate(op.operands)
    }
    random = np.random.default_rng(0)
    shutil.copyfile(graph, folder / graph.name)
    with (folder / graph.name).with_suffix(".pdiparams").open("wb") as file:
        for weight in sorted(program.weights(), key=lambda weight: weight.name):
            file.write(_record(_draw(uses.get(weight.value, ("", 0)), weight.shape, random)))
