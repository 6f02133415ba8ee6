"""Checks that the engines compute the same thing, and times them in turn."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.arrays import Array, save_inputs
from harness.compare import assert_agree
from harness.engine import Engine

WARMUP_RUNS = 3


@dataclass(frozen=True)
class Race:
    engines: Sequence[Engine]
    model: Path
    inputs: Mapping[str, Array]
    threads: int

    def check_outputs(self) -> None:
        """Raises AssertionError unless the first engine agrees with each of the others."""
        with tempfile.TemporaryDirectory() as folder:
            save_inputs(Path(folder), self.inputs)
            ours, *others = (
                engine.run(self.model, Path(folder), "--threads", str(self.threads))
                for engine in self.engines
            )
        for theirs in others:
            assert_agree(ours, theirs)

    def time(self, rounds: int, runs: int) -> list[list[float]]:
        """Returns each engine's median of each round, in milliseconds.

        The order reverses every round, so that a machine whose speed drifts favours no engine.
        """
        arguments = ["bench", str(self.model), "--threads", str(self.threads)]
        arguments += ["--runs", str(runs), "--warmup", str(WARMUP_RUNS)]
        for name, array in self.inputs.items():
            arguments += ["--shape", f"{name}={','.join(map(str, array.shape))}"]
        medians: list[list[float]] = [[] for _ in self.engines]
        turns = list(zip(self.engines, medians, strict=True))
        for _ in range(rounds):
            for engine, times in turns:
                times.append(engine.query(*arguments)["median_ms"])
            turns.reverse()
        return medians
