"""The check for a whole model that came without weights."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.arrays import Array, Inputs
from harness.compare import TOLERANCE, assert_agree, relative_error
from harness.engine import Engine
from harness.formats import Format
from harness.gains import NEUTRAL, Gains
from harness.oracle import Oracle, Reference
from harness.zoo import Shape, synthetic_images

# Makes a model's inputs from a seed.
type Feed = Callable[[int], Inputs]
type Comparison = Callable[[Sequence[Array], Sequence[Array]], None]


def images(name: str, *shapes: Shape) -> list[Feed]:
    def feed(shape: Shape) -> Feed:
        return lambda seed: {name: synthetic_images(shape, seed)}

    return [feed(shape) for shape in shapes]


@dataclass(frozen=True)
class Seeded:
    feeds: Sequence[Feed]
    gains: Gains = NEUTRAL
    compare: Comparison = assert_agree
    run_by: Format | None = None
    # How many of the inner tensors are products of weights alone.
    constants: int = 0

    def check(self, oracle: Oracle, skiff: Engine, name: str, graph: Path) -> None:
        """Gives `graph` weights, and compares its outputs and some inner tensors on each feed."""
        model = oracle.with_seeded_weights(name, graph, self.gains)
        probed = oracle.with_probes(name, model)

        def reference(feed: int, seed: int = 0) -> Reference:
            return oracle.run(f"{name}-{feed}-{seed}", probed, self.feeds[feed](seed), self.run_by)

        usual, *others = map(reference, range(len(self.feeds)))
        _assert_moved(usual.expected, reference(0, seed=1).expected, self.constants)

        self.compare(skiff.run(probed, usual.inputs, "--no-optimize"), usual.expected)
        for other in others or [usual]:
            self.compare(skiff.run(probed, other.inputs), other.expected)
        # A probe keeps its tensor from being fused away, so the model also runs as published.
        published = skiff.run_on_both_engines(model, usual.inputs)
        self.compare(published, usual.expected[: len(published)])

        oracle.discard_weights(name)


def _assert_moved(before: Sequence[Array], after: Sequence[Array], constants: int) -> None:
    """If the signal died or saturated, a wrong runtime could agree with Paddle."""
    movements = [
        relative_error(new, old) if new.shape == old.shape else math.inf
        for new, old in zip(after, before, strict=True)
        if old.dtype.kind == "f"
    ]
    assert (
        sum(movement > 100 * TOLERANCE for movement in movements) == len(movements) - constants
    ), movements
