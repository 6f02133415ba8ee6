"""Checks that the engines compute the same thing, and times them in turn."""

import math
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench.engines import QUANTISED, SKIFF, Forms, ways_to_start
from bench.runner import Runner
from bench.workloads import Workload
from harness.arrays import save_inputs
from harness.compare import relative_error
from harness.engine import EngineError
from harness.zoo import Shape

TURN_SECONDS = 0.1
# An engine that is farther than this from Skiff's float32 computes something else.
MOST_ERROR = 0.1


@dataclass(frozen=True)
class FixedResult:
    # The median time in each round.
    seconds: list[float]
    # The relative distance from Skiff's float32 results.
    error: float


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


def error_of(runner: Runner, reference: Runner) -> float:
    """The largest of any output. Engines differ in the order of those, and in axes of size 1."""
    return max(
        min(
            (
                relative_error(x.ravel(), want.ravel())
                for x in runner.outputs
                if x.size == want.size
            ),
            default=math.inf,
        )
        for want in reference.outputs
    )


@dataclass(frozen=True)
class Race:
    name: str
    workload: Workload
    model: Path
    threads: int
    rivals: Sequence[str]

    def fixed(self, rounds: int) -> dict[str, FixedResult]:
        with self.samples([self.workload.shape]) as (sample,), ExitStack() as stack:
            runners = self._start_all(stack, sample, fixed=True)
            runs = {
                engine: max(2, round(TURN_SECONDS / runner.time([sample])[0]))
                for engine, runner in runners.items()
            }
            results = {
                engine: FixedResult([], error_of(runner, runners[SKIFF]))
                for engine, runner in runners.items()
            }
            for number in range(rounds):
                for engine, runner in in_turn(runners, number):
                    # The first run of a turn fills the caches again.
                    turn = runner.time([sample] * (1 + runs[engine]))[1:]
                    results[engine].seconds.append(median(turn))
            return results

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
                save_inputs(folder, self.workload.inputs(shape))
            yield folders

    def _start_all(self, stack: ExitStack, sample: Path, fixed: bool) -> dict[str, Runner]:
        """A rival that cannot run the model, or disagrees, is left out with a note."""
        forms = Forms(self.name, self.model, sample)
        ((command, model),) = ways_to_start(SKIFF, forms, fixed)
        ours = stack.enter_context(closing(Runner(command, model, self.threads, sample)))
        runners = {SKIFF: ours}
        for rival in self.rivals:
            agreeing = []
            for runner in self._start(rival, forms, fixed):
                stack.callback(runner.close)
                if (error := error_of(runner, ours)) <= MOST_ERROR or rival == QUANTISED:
                    agreeing.append(runner)
                else:
                    self._note(rival, f"its results differ by {error:.2g}")
            if len(agreeing) > 1:
                agreeing.sort(key=lambda runner: min(runner.time([sample] * 4)))
            if agreeing:
                runners[rival] = agreeing[0]
        return runners

    def _start(self, rival: str, forms: Forms, fixed: bool) -> Iterator[Runner]:
        try:
            for command, model in ways_to_start(rival, forms, fixed):
                try:
                    yield Runner(command, model, self.threads, forms.sample)
                except EngineError as error:
                    self._note(rival, f"{model.name}: {error}")
        except EngineError as error:
            self._note(rival, str(error))

    def _note(self, rival: str, text: str) -> None:
        print(f"{self.name}: {rival}: {text}", file=sys.stderr)
