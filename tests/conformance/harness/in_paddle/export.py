"""Builds a case as a static program, and saves it with its inputs and Paddle's outputs."""

import tempfile
import zlib
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from harness.arrays import Array, Ragged, save_inputs
from harness.catalog import Case
from harness.in_paddle import FORMAT
from harness.in_paddle.run import run
from harness.operands import Operand


class Tensors:
    """Declares a model's inputs and weights in the current program, and keeps their values.

    The newest one serves `tensor`.
    """

    def __init__(self, case: Case) -> None:
        seed = zlib.crc32(case.name.encode())
        paddle.seed(seed)  # For layers that initialise their own weights.
        _tensors.set(self)
        self._random = np.random.default_rng(seed)
        self.feeds: list[Any] = []
        self.inputs: dict[str, Array | Ragged] = {}
        self.weights: dict[str, Array] = {}

    def declare(self, operand: Operand) -> Any:
        values = operand.draw(self._random)
        shape, dtype = operand.declared_shape(values.shape), values.dtype.name
        if operand.is_stored:
            name = f"w{len(self.weights)}"
            self.weights[name] = values
            attributes = paddle.ParamAttr(name, paddle.nn.initializer.Constant())
            return paddle.create_parameter(shape, dtype, attr=attributes)
        name = f"x{len(self.inputs)}"
        self.inputs[name] = Ragged(values, operand.lod) if operand.lod else values
        self.feeds.append(paddle.static.data(name, shape, dtype, lod_level=len(operand.lod)))
        return self.feeds[-1]


_tensors: ContextVar[Tensors] = ContextVar("tensors")


def tensor(value: Any) -> Any:
    """Replaces each Operand in `value`, however nested, with a tensor of the case being built."""
    match value:
        case Operand():
            return _tensors.get().declare(value)
        case list() | tuple():
            return type(value)(map(tensor, value))
        case dict():
            return {key: tensor(item) for key, item in value.items()}
        case _:
            return value


def save(case: Case, build: Callable[..., Any], folder: Path) -> Path:
    """Writes a model and its inputs, and returns its program file."""
    tensors = Tensors(case)
    program, startup, scope = (
        paddle.static.Program(),
        paddle.static.Program(),
        paddle.static.Scope(),
    )
    with (
        paddle.static.program_guard(program, startup),
        paddle.static.scope_guard(scope),
        paddle.utils.unique_name.guard(),
    ):
        results = build(*tensor(case.arguments), **tensor(case.keywords))
        executor = paddle.static.Executor(paddle.CPUPlace())
        executor.run(startup)
        for name, values in tensors.weights.items():
            scope.find_var(name).get_tensor().set(values, paddle.CPUPlace())
        fetches = paddle.utils.flatten(results)
        paddle.static.save_inference_model(
            str(folder / "model"), tensors.feeds, fetches, executor, program=program
        )
    save_inputs(folder / "inputs", tensors.inputs)
    return folder / f"model{FORMAT.suffix}"


def export(case: Case, folder: Path) -> None:
    model = save(case, case.build, folder)
    with tempfile.TemporaryDirectory() as scratch:
        run(save(case, case.oracle, Path(scratch)) if case.oracle else model, folder)
