"""Descriptions of the tensors that a case feeds or stores."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from harness.arrays import Array, Lod


@dataclass(frozen=True)
class Operand:
    """A model input, unless it is `stored`."""

    draw: Callable[[np.random.Generator], Array]
    is_stored: bool = False
    dynamic_axes: tuple[int, ...] | None = ()  # None stands for every axis.
    lod: Lod = ()

    def stored(self) -> "Operand":
        """The same values as a weight, which the model's passes can see."""
        return replace(self, is_stored=True)

    def dynamic(self, *axes: int) -> "Operand":
        """The same values, with the sizes of `axes` (by default all) declared as unknown."""
        return replace(self, dynamic_axes=axes or None)

    def ragged(self, *levels: Sequence[int]) -> "Operand":
        """The same rows, split into sequences at these offsets. The outermost level is first."""
        return replace(self.dynamic(0), lod=[[int(at) for at in level] for level in levels])

    def declared_shape(self, shape: tuple[int, ...]) -> list[int]:
        declared = list(shape)
        for axis in range(len(shape)) if self.dynamic_axes is None else self.dynamic_axes:
            declared[axis] = -1
        return declared


def rand(*shape: int, low: float = -4, high: float = 4, dtype: str = "float32") -> Operand:
    """Values spread evenly over [low, high]. Unsigned ones start at zero."""

    def draw(random: np.random.Generator) -> Array:
        match np.dtype(dtype).kind:
            case "f":
                values: Array = random.uniform(low, high, shape)
            case "b":
                values = random.integers(2, size=shape)
            case kind:
                lowest = max(int(low), 0) if kind == "u" else int(low)
                values = random.integers(lowest, int(high), shape, endpoint=True)
        return np.asarray(values, dtype)

    return Operand(draw)


def given(values: ArrayLike, dtype: str = "float32") -> Operand:
    """Exactly these values. A bare number gives a 0-D tensor."""
    return Operand(lambda _: np.asarray(values, dtype))


def weight(*shape: int, dtype: str = "float32") -> Operand:
    """A stored filter, matrix or bias, scaled so that a convolution keeps its input's size."""
    bound = math.sqrt(3 / math.prod(shape[1:]))
    return rand(*shape, low=-bound, high=bound, dtype=dtype).stored()
