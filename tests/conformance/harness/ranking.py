"""Undoes the swaps that rounding causes among near-ties in a top-k or an NMS."""

import numpy as np

from harness.arrays import Array
from harness.compare import TOLERANCE


def in_order_of(want: Array, got: Array, columns: int | None = None) -> Array:
    """`got`, with each row moved to the place of the row of `want` that it is nearest to.

    Rows run along the last axis, and are told apart by all their columns or the first few. Unless
    they pair off one to one, `got` is returned as it is.
    """
    if got.shape != want.shape or want.ndim < 2 or want.size == 0:
        return got
    rows = got.reshape(-1, want.shape[-1])
    keys, wanted = rows[:, :columns], want.reshape(rows.shape)[:, :columns]
    errors = np.linalg.norm(keys - wanted, axis=1)
    moved = np.flatnonzero(errors > TOLERANCE * np.linalg.norm(wanted, axis=1))
    nearest = [moved[np.linalg.norm(keys[moved] - key, axis=1).argmin()] for key in wanted[moved]]
    if len(set(nearest)) < len(nearest):
        return got
    order = np.arange(len(rows))
    order[moved] = nearest
    return rows[order].reshape(want.shape)
