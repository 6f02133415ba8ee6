"""Checks that the engines compute the same thing, and times them in turn."""

import math
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench.engines import SKIFF, ways_to_start
from bench.runner import Runner
from bench.workloads import Workload
from harness.arrays import save_inputs
from harness.compare import assert_agree
from harness.engine import EngineError
from harness.zoo import Shape, Zoo

TURN_SECONDS = 0.1


@dataclass(frozen=True)
class StartResult:
    first_result: float
    peak_bytes: float


@dataclass(frozen=True)
class StreamResult:
    # For each shape, its first run and its second.
    fresh: list[float]
    repeated: list[float]


def in_turn(runners: dict[str, Runner], number: int) -> list[tuple[str, Runner]]:
    """The order reverses every round, so that a machine whose speed drifts favours no engine."""
    return list(runners.items())[:: -1 if number % 2 else 1]


@dataclass(frozen=True)
class Race:
    name: str
    workload: Workload
    model: Path
    zoo: Zoo
    threads: int
    peers: Sequence[str]

    def fixed(self, rounds: int) -> dict[str, list[float]]:
        """Each engine's median time in each round."""
        with self.samples([self.workload.shape]) as (sample,), ExitStack() as stack:
            runners = self._start_all(stack, sample, fixed=True)
            runs = {
                engine: max(3, round(TURN_SECONDS / runner.time([sample] * 2)[-1]))
                for engine, runner in runners.items()
            }
            seconds: dict[str, list[float]] = {engine: [] for engine in runners}
            for number in range(rounds):
                for engine, runner in in_turn(runners, number):
                    # The first run of a turn fills the caches again.
                    seconds[engine].append(median(runner.time([sample] * (1 + runs[engine]))[1:]))
            return seconds

    def start(self, rounds: int) -> dict[str, StartResult]:
        """The medians of that many fresh processes."""
        seconds: dict[str, list[float]] = {}
        peaks: dict[str, list[int]] = {}
        with self.samples([self.workload.shape]) as (sample,):
            for _ in range(rounds):
                with ExitStack() as stack:
                    for engine, runner in self._start_all(stack, sample, fixed=True).items():
                        runner.time([sample] * 3)
                        seconds.setdefault(engine, []).append(runner.first_result)
                        peaks.setdefault(engine, []).append(runner.peak_bytes())
        return {name: StartResult(median(seconds[name]), median(peaks[name])) for name in seconds}

    def stream(self) -> dict[str, StreamResult]:
        shapes = [self.workload.shape, *self.workload.stream]
        with self.samples(shapes) as (usual, *others), ExitStack() as stack:
            runners = self._start_all(stack, usual, fixed=False)
            results = {engine: StreamResult([], []) for engine in runners}
            for number, sample in enumerate(others):
                for engine, runner in in_turn(runners, number):
                    # Both runs follow the same one, so they differ only in what has been seen.
                    _, fresh, _, repeated = runner.time([usual, sample] * 2)
                    results[engine].fresh.append(fresh)
                    results[engine].repeated.append(repeated)
            return results

    def growth(self, shape: Shape) -> float:
        """Skiff's time for each input element of that shape, over its time for the usual one."""
        with self.samples([self.workload.shape, shape]) as (usual, larger), ExitStack() as stack:
            runner = self._start_all(stack, larger, fixed=False)[SKIFF]
            turns = [runner.time([usual] * 4 + [larger]) for _ in range(3)]
        ratio = median(turn[-1] / median(turn[1:-1]) for turn in turns)
        return ratio * math.prod(self.workload.shape) / math.prod(shape)

    @contextmanager
    def samples(self, shapes: Sequence[Shape]) -> Iterator[list[Path]]:
        with tempfile.TemporaryDirectory() as root:
            folders = [Path(root, str(number)) for number in range(len(shapes))]
            for folder, shape in zip(folders, shapes, strict=True):
                save_inputs(folder, self.workload.inputs(self.name, self.zoo, shape))
            yield folders

    def _start_all(self, stack: ExitStack, sample: Path, fixed: bool) -> dict[str, Runner]:
        """A peer that cannot run the model, or disagrees, is left out with a note."""
        ((command, model),) = ways_to_start(SKIFF, self.name, self.model, fixed)
        ours = stack.enter_context(closing(Runner(command, model, self.threads, sample)))
        runners = {SKIFF: ours}
        for peer in self.peers:
            try:
                runners[peer] = stack.enter_context(closing(self._start(peer, sample, fixed, ours)))
            except EngineError as error:
                print(f"{self.name}: {peer} is left out: {error}", file=sys.stderr)
        if self.peers and len(runners) == 1:
            raise EngineError(f"no peer agrees with Skiff on {self.name}")
        return runners

    def _start(self, peer: str, sample: Path, fixed: bool, ours: Runner) -> Runner:
        for command, model in ways_to_start(peer, self.name, self.model, fixed):
            try:
                with ExitStack() as on_failure:
                    runner = Runner(command, model, self.threads, sample)
                    on_failure.callback(runner.close)
                    assert_agree(ours.outputs, runner.outputs)
                    on_failure.pop_all()
                    return runner
            except (AssertionError, EngineError) as error:
                print(f"{self.name}: {peer} on {model.name}: {error}", file=sys.stderr)
        raise EngineError("no way to run it works")
