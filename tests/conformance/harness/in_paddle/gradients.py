"""Exports a case that ends in a loss, and finds that loss's gradients with Paddle's autograd."""

from pathlib import Path
from typing import Any

import numpy as np
import paddle

from harness.arrays import save_outputs
from harness.catalog import Case
from harness.in_paddle.export import Tensors, save, tensor
from harness.operands import Operand


class EagerTensors(Tensors):
    """The same values, as tensors that record their uses."""

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self.tensors: dict[tuple[bool, str], Any] = {}

    def declare(self, operand: Operand) -> Any:
        values = operand.draw(self._random)
        count = sum(is_stored == operand.is_stored for is_stored, _ in self.tensors)
        eager = paddle.to_tensor(values, stop_gradient=values.dtype.kind != "f")
        self.tensors[operand.is_stored, str(count)] = eager
        return eager


def export_with_gradients(case: Case, folder: Path) -> None:
    """The expected outputs are the gradients by the float inputs, and then by the weights."""

    def loss(*arguments: Any, **keywords: Any) -> Any:
        # The sine gives each element a gradient of its own.
        results = paddle.utils.flatten(case.build(*arguments, **keywords))
        return paddle.add_n([result.sin().sum().astype("float64") for result in results])

    save(case, loss, folder)
    with paddle.base.dygraph.guard(paddle.CPUPlace()):
        tensors = EagerTensors(case)
        loss(*tensor(case.arguments), **tensor(case.keywords)).backward()
        save_outputs(
            folder / "expected",
            [
                np.zeros_like(x.numpy()) if x.grad is None else x.grad.numpy()
                for _, x in sorted(tensors.tensors.items())
                if not x.stop_gradient
            ],
        )
