"""Real Paddle as a source of models and right answers, which are cached on disk."""

import functools
import os
import pickle
import shutil
import tempfile
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path

from harness.arrays import Array, Inputs, load_outputs, save_inputs
from harness.cache import digest, make_once
from harness.catalog import Case
from harness.combine import Program
from harness.formats import Format, program_in
from harness.gains import NEUTRAL, Gains
from harness.worker_process import WorkerProcess

HARNESS = Path(__file__).parent
CACHE = HARNESS.parents[2] / "build/conformance"
ENVIRONMENT_VARIABLES = {Format.PDMODEL: "SKIFF_PADDLE2", Format.PIR: "SKIFF_PADDLE3"}
# The modules that decide what each job writes. An edit to any other keeps its results.
MODULES = {
    "export": ["arrays", "catalog", "dsl", "operands", "export", "legacy", "dynamic", "run"],
    "gradients": ["arrays", "catalog", "dsl", "operands", "export", "gradients", "custom_op"],
    "run": ["arrays", "published", "run"],
    "seed": ["seeding", "stored_program"],
    "probe": ["probes", "stored_program"],
    "architecture": ["layers", "networks"],
    "layout": ["layouts"],
}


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
def _key(job: str, format: Format, *sources: Path) -> str:
    """Changes with `sources`, with the job's code, and with the version of Paddle."""
    site_packages = [str(path) for path in _environment(format).glob("lib/*/site-packages")]
    (paddle,) = metadata.distributions(name="paddlepaddle", path=site_packages)
    files = [*sources, *(next(HARNESS.rglob(f"{module}.py")) for module in MODULES[job])]
    return digest(paddle.version.encode(), *(file.read_bytes() for file in files))


class Oracle:
    """Starts each release of Paddle on its first cache miss. Failures raise PaddleError."""

    def __init__(self, cache: Path = CACHE) -> None:
        self._cache = cache
        self._workers: dict[Format, WorkerProcess] = {}

    def export(self, case: Case, format: Format, job: str = "export") -> Reference:
        """The job may also be "gradients"."""

        def fill(folder: Path) -> None:
            self._worker(format).call(job, family=case.family, name=case.name, folder=folder)

        slot = self._cache / format / job / case.family.stem
        folder = make_once(slot, _key(job, format, case.family), case.name, fill)
        return Reference(program_in(folder), folder)

    def run(self, name: str, model: Path, inputs: Inputs, by: Format | None = None) -> Reference:
        """Runs an existing model, in the release that exports its format or the format `by`.

        `name` tells this run from the others in the cache.
        """
        format = by or Format.of(model)

        def fill(folder: Path) -> None:
            save_inputs(folder / "inputs", inputs)
            self._worker(format).call("run", model=model, folder=folder)

        files = sorted(filter(Path.is_file, model.parent.iterdir()))
        key = digest(_key("run", format, *files).encode(), pickle.dumps(inputs))
        return Reference(model, make_once(self._cache / "runs" / name, key, "run", fill))

    def rerun(self, model: Path, inputs: Path, job: str = "run") -> list[Array]:
        """Runs a model that Skiff wrote, on a folder of inputs. The worker lists the jobs."""
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "inputs").symlink_to(inputs.resolve())
            self._worker(Format.of(model)).call(job, model=model, folder=scratch)
            return load_outputs(Path(scratch, "expected"))

    def architecture(self, name: str, format: Format) -> Path:
        """The program, without weights, of a network that comes with Paddle."""

        def fill(folder: Path) -> None:
            self._worker(format).call("architecture", name=name, folder=folder)

        slot = self._cache / format / "architectures"
        return program_in(make_once(slot, _key("architecture", format), name, fill))

    def layout(self, name: str, format: Format) -> Path:
        """A folder with files/, inputs/ and expected/FUNCTION/, for one way to save a model."""

        def fill(folder: Path) -> None:
            self._worker(format).call("layout", name=name, folder=folder)

        return make_once(self._cache / format / "layouts", _key("layout", format), name, fill)

    def text_encoder(self, checkpoint: Path, format: Format, folder: Path) -> Path:
        """Exports a BERT checkpoint into `folder`."""
        self._worker(format).call("text_encoder", source=checkpoint, folder=folder)
        return program_in(folder)

    def combine(self, program: Program, inputs: Inputs, format: Format, folder: Path) -> Reference:
        """Exports `program` into `folder` and runs it. It touches files, so nothing is cached."""
        shutil.rmtree(folder, ignore_errors=True)
        save_inputs(folder / "inputs", inputs)
        self._worker(format).call("combine", folder=folder, **asdict(program))
        return Reference(program_in(folder), folder)

    def with_seeded_weights(self, name: str, graph: Path, gains: Gains = NEUTRAL) -> Path:
        """Completes a program that came without weights."""
        return self._derive("seed", name, graph, gains=gains)

    def with_probes(self, name: str, model: Path) -> Path:
        """Copies a model, with some of its inner tensors as further outputs."""
        return self._derive("probe", name, model, model.with_suffix(".pdiparams"))

    def discard_weights(self, name: str) -> None:
        """Seeded weights are large and quick to make again. Paddle's answers for them stay."""
        for job in ("seed", "probe"):
            shutil.rmtree(self._cache / job / name, ignore_errors=True)

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def _derive(self, job: str, name: str, model: Path, *sources: Path, **options: object) -> Path:
        format = Format.of(model)

        def fill(folder: Path) -> None:
            self._worker(format).call(job, model=model, folder=folder, **options)

        key = digest(_key(job, format, model, *sources).encode(), repr(options).encode())
        return program_in(make_once(self._cache / job / name, key, "model", fill))

    def _worker(self, format: Format) -> WorkerProcess:
        if format in self._workers and not self._workers[format].is_alive:
            self._workers.pop(format).close()
        if format not in self._workers:
            self._workers[format] = WorkerProcess(_environment(format) / "bin/python")
        return self._workers[format]
