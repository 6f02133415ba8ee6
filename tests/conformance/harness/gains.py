"""The two knobs of seeded weights."""

from typing import NamedTuple


class Gains(NamedTuple):
    """How much a layer amplifies what varies in its input.

    More makes up for what gates and pooling take from the signal. Less calms a model that samples
    at positions which it has computed, and so amplifies rounding errors.
    """

    filters: float = 1
    matrices: float = 1


NEUTRAL = Gains()
