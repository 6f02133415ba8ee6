"""Everything that a file of cases imports.

Pytest lists the cases in a process that has no Paddle, and each release lacks some of the other's
functions. So the names here look their targets up only when they are called.
"""

import pkgutil
from functools import partial
from math import inf, nan
from typing import Any

from harness.catalog import case
from harness.formats import Format
from harness.operands import given, rand, weight

__all__ = [
    "PDMODEL",
    "PIR",
    "F",
    "c_ops",
    "case",
    "decayed_sum",
    "given",
    "inf",
    "legacy_case",
    "legacy_op",
    "nan",
    "nn",
    "paddle",
    "rand",
    "tensor",
    "to_static",
    "weight",
]


class Deferred:
    """Stands for the module, class or function at a dotted path."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> "Deferred":
        return Deferred(f"{self._path}.{name}")

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return pkgutil.resolve_name(self._path)(*arguments, **keywords)


PDMODEL = Format.PDMODEL
PIR = Format.PIR

paddle = Deferred("paddle")
nn = paddle.nn
F = nn.functional
c_ops = paddle._C_ops
tensor = Deferred("harness.in_paddle.export.tensor")
to_static = Deferred("harness.in_paddle.dynamic.to_static")
decayed_sum = Deferred("harness.in_paddle.custom_op.decayed_sum")
legacy_op = Deferred("harness.in_paddle.legacy.legacy_op")


def legacy_case(name: str, op_type: str, /, **slots_and_attributes: Any) -> None:
    """Declares a .pdmodel case that is one `legacy_op`."""
    case(name, partial(legacy_op, op_type), only=PDMODEL, **slots_and_attributes)
