"""Gives random weights to a program that was published without any."""

import io
import math
import shutil
from pathlib import Path

import numpy as np
import paddle

from harness.arrays import Array
from harness.gains import Gains
from harness.in_paddle.stored_program import Weight, read_program

# Operands, as (op, position), that multiply or divide the signal value by value.
FACTORS = {
    ("batch_norm", 2),
    ("batch_norm", 3),
    ("layer_norm", 1),
    *((op, position) for op in ("multiply", "elementwise_mul") for position in (0, 1)),
}


class Seeder:
    """Chooses values that neither shrink the signal nor swell it, layer after layer."""

    def __init__(self, gains: Gains) -> None:
        self._gains = gains
        self._random = np.random.default_rng(0)

    def draw(self, weight: Weight, use: tuple[str, int]) -> Array:
        match np.dtype(weight.dtype).kind:
            case "b":  # A mask.
                return self._random.random(weight.shape) < 0.95
            case "i":  # Indices, which must suit any table.
                return self._random.integers(2, size=weight.shape)
            case _:
                return self._floats(weight.shape, use)

    def _floats(self, shape: tuple[int, ...], use: tuple[str, int]) -> Array:
        random = self._random
        match use, shape:
            case _ if use in FACTORS:
                return np.exp(random.uniform(-0.15, 0.15, shape))
            case ("fake_quantize_dequantize_moving_average_abs_max", 1), _:  # The range to keep.
                return random.uniform(4, 6, shape)
            case ("lookup_table_v2" | "embedding", _), (rows, width):
                return self._table(rows, width)
            case _, (_, _, _):  # Anchors, or encodings of position.
                return random.standard_normal(shape)
            case ("conv2d_transpose", _), (inputs, *outputs):
                return self._filter((math.prod(outputs), inputs), self._gains.filters).T.reshape(
                    shape
                )
            case _, (_, 1, _, _):  # Smoothing taps: zero-sum ones would erase flat regions.
                taps = random.dirichlet(np.full(math.prod(shape[1:]), 0.3), shape[0])
                return taps.reshape(shape)
            case (_, (_, _, _, _)) | (("rnn", _), (_, _)):
                return self._filter(shape, self._gains.filters)
            case _, (inputs, outputs):
                return self._filter((outputs, inputs), self._gains.matrices).T
            case ("batch_norm", 1), _:
                return random.uniform(-0.2, 0.2, shape)
            case _:  # A bias. It leans positive, so that most units are on.
                return random.uniform(0, 1.5, shape)

    def _table(self, rows: int, width: int) -> Array:
        """Slow waves. An index may be a truncated coordinate, which rounding can move by one."""
        cycles, phases = self._random.random((2, width))
        turns = np.linspace(0, 2, rows)[:, None] * cycles + phases
        return np.asarray(math.sqrt(2) * np.sin(2 * np.pi * turns))

    def _filter(self, shape: tuple[int, ...], gain: float) -> Array:
        """Rows of equal length and zero sum: they pass on what varies, and drop the offset."""
        rows = self._random.random((shape[0], math.prod(shape[1:])), np.float32)
        rows -= rows.mean(axis=1, keepdims=True)
        rows *= gain / np.linalg.norm(rows, axis=1, keepdims=True)
        return rows.reshape(shape)


def _record(values: Array) -> bytes:
    dense = paddle.base.core.Scope().var("weight").get_tensor()
    dense.set(np.ascontiguousarray(values), paddle.CPUPlace())
    record = io.BytesIO()
    paddle.save(dense, record, use_binary_format=True)
    return record.getvalue()


def seed_weights(graph: Path, folder: Path, gains: Gains) -> None:
    """Copies `graph` into `folder`, and writes weights beside it."""
    program = read_program(graph)
    uses = {
        value: (op.type, position)
        for op in program.ops()
        for position, value in enumerate(op.operands)
    }
    seeder = Seeder(gains)
    shutil.copyfile(graph, folder / graph.name)
    with (folder / graph.name).with_suffix(".pdiparams").open("wb") as file:
        for weight in sorted(program.weights(), key=lambda weight: weight.name):
            values = seeder.draw(weight, uses.get(weight.value, ("", 0)))
            file.write(_record(values.astype(weight.dtype, copy=False)))
