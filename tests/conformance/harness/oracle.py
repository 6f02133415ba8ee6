"""Real Paddle as a source of models and right answers, which are cached on disk."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from harness.arrays import Array, load_outputs, save_inputs
from harness.cache import digest, make_once
from harness.catalog import Case
from harness.formats import Format, program_in
from harness.worker_process import WorkerProcess

HARNESS = Path(__file__).parent
CACHE = HARNESS.parents[2] / "build/conformance"
ENVIRONMENT_VARIABLES = {Format.PDMODEL: "SKIFF_PADDLE2", Format.PIR: "SKIFF_PADDLE3"}


@dataclass(frozen=True)
class Reference:
    """A model, and a folder with its inputs/NAME.npy and expected/POSITION.npy."""

    model: Path
    folder: Path

    @property
    def inputs(self) -> Path:
        return self.folder / "inputs"

    @property
    def expected(self) -> list[Array]:
        return load_outputs(self.folder / "expected")


def _environment(format: Format) -> Path:
    variable = ENVIRONMENT_VARIABLES[format]
    if variable not in os.environ:
        raise LookupError(f"${variable} must name a virtual environment; tools/dev sets it")
    return Path(os.environ[variable])


@functools.cache
def _key(format: Format, *sources: Path) -> str:
    """Changes with `sources`, with the harness, and with the version of Paddle."""
    site_packages = [str(path) for path in _environment(format).glob("lib/*/site-packages")]
    (paddle,) = metadata.distributions(name="paddlepaddle", path=site_packages)
    files = [*sources, *sorted(HARNESS.rglob("*.py"))]
    return digest(paddle.version.encode(), *(file.read_bytes() for file in files))


class Oracle:
    """Starts each release of Paddle on its first cache miss. Failures raise PaddleError."""

    def __init__(self, cache: Path = CACHE) -> None:
        self._cache = cache
        self._workers: dict[Format, WorkerProcess] = {}

    def export(self, case: Case, format: Format) -> Reference:
        def fill(folder: Path) -> None:
            self._worker(format).call("export", family=case.family, name=case.name, folder=folder)

        slot = self._cache / format / case.family.stem
        folder = make_once(slot, _key(format, case.family), case.name, fill)
        return Reference(program_in(folder), folder)

    def run(self, name: str, model: Path, inputs: Mapping[str, Array]) -> Reference:
        """Runs an existing model. `name` tells this run from the others in the cache."""
        format = Format.of(model)

        def fill(folder: Path) -> None:
            save_inputs(folder / "inputs", inputs)
            self._worker(format).call("run", model=model, folder=folder)

        key = digest(
            _key(format, model, model.with_suffix(".pdiparams")).encode(),
            *(f"{n}{a.dtype}{a.shape}".encode() + a.tobytes() for n, a in inputs.items()),
        )
        return Reference(model, make_once(self._cache / "runs" / name, key, "run", fill))

    def with_seeded_weights(self, name: str, graph: Path) -> Path:
        """Completes a program that came without weights."""
        return self._derive("seed", name, graph)

    def with_probes(self, name: str, model: Path) -> Path:
        """Copies a model, with some of its inner tensors as further outputs."""
        return self._derive("probe", name, model, model.with_suffix(".pdiparams"))

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def _derive(self, job: str, name: str, model: Path, *other_sources: Path) -> Path:
        format = Format.of(model)

        def fill(folder: Path) -> None:
            self._worker(format).call(job, model=model, folder=folder)

        key = _key(format, model, *other_sources)
        return program_in(make_once(self._cache / job / name, key, "model", fill))

    def _worker(self, format: Format) -> WorkerProcess:
        if format in self._workers and not self._workers[format].is_alive:
            self._workers.pop(format).close()
        if format not in self._workers:
            self._workers[format] = WorkerProcess(_environment(format) / "bin/python")
        return self._workers[format]
