"""What it means for two results to agree."""

from collections.abc import Sequence

import numpy as np

from harness.arrays import Array

TOLERANCE = 1e-4


def relative_error(got: Array, want: Array) -> float:
    """‖got - want‖ / ‖want‖ for finite arrays. Only zeros agree with zeros."""
    got, want = got.astype(np.float64), want.astype(np.float64)
    peak = np.abs(want).max(initial=0)
    if peak == 0:
        return np.inf if got.any() else 0.0
    # Dividing first keeps the squares of extreme values in range.
    return float(np.linalg.norm((got - want) / peak) / np.linalg.norm(want / peak))


def _element(flat_index: np.intp, got: Array, want: Array) -> str:
    index = tuple(int(i) for i in np.unravel_index(flat_index, want.shape))
    return f"at {list(index)} got {got[index]}, want {want[index]}"


def difference(got: Array, want: Array, tolerance: float = TOLERANCE) -> str | None:
    """Says how `got` departs from `want`, or returns None if they agree."""
    if (got.dtype, got.shape) != (want.dtype, want.shape):
        return f"got {got.dtype}{list(got.shape)}, want {want.dtype}{list(want.shape)}"

    approximate = np.isfinite(got) & np.isfinite(want) & (want.dtype.kind == "f")
    identical = (got == want) | (np.isnan(got) & np.isnan(want))
    if (wrong := ~approximate & ~identical).any():
        return f"{wrong.sum()} of {want.size} values differ; {_element(wrong.argmax(), got, want)}"

    got_finite, want_finite = np.where(approximate, got, 0.0), np.where(approximate, want, 0.0)
    error = relative_error(got_finite, want_finite)
    if error <= tolerance:
        return None
    worst = np.abs(got_finite - want_finite).argmax()
    return f"relative error {error:.3g} exceeds {tolerance}; {_element(worst, got, want)}"


def assert_agree(got: Sequence[Array], want: Sequence[Array], tolerance: float = TOLERANCE) -> None:
    """Raises AssertionError, with a line for each output that differs."""
    __tracebackhide__ = True
    if not want:
        raise AssertionError("the reference has no outputs")
    if len(got) != len(want):
        raise AssertionError(f"got {len(got)} outputs, want {len(want)}")
    differences = enumerate(difference(*pair, tolerance) for pair in zip(got, want, strict=True))
    if lines := [f"output {position}: {text}" for position, text in differences if text]:
        raise AssertionError("\n".join(lines))
