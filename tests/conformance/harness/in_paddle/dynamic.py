"""Turns Python's own loops and branches into ops."""

from collections.abc import Callable
from typing import Any

from paddle.base.dygraph import base
from paddle.jit.dy2static.program_translator import convert_to_static

_guard = getattr(base, "to_static_mode_guard", None) or base._to_static_mode_guard_


def to_static(function: Callable[..., Any], /, *arguments: Any) -> Any:
    """Traces `function` as paddle.jit.to_static does, but into the current program."""
    with _guard(True):
        return convert_to_static(function)(*arguments)
