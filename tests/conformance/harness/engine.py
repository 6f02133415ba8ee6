"""Drives the `skiff` command, or a peer that takes the same arguments."""

import json
import os
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.arrays import Array, input_files, load_lods, load_outputs, save_outputs
from harness.formats import Format

TIMEOUT_SECONDS = 300


class EngineError(Exception):
    """The command failed. The message has its command line and what it printed."""


@dataclass(frozen=True)
class Engine:
    name: str
    command: Sequence[str]

    def run(self, model: Path, inputs: Path, *options: str) -> list[Array]:
        """Runs `model` on the .npy files in the folder `inputs`."""
        feeds = [f"--input={name}={path}" for name, path in input_files(inputs).items()]
        for name, lod in load_lods(inputs).items():
            feeds += [f"--lod={name}={','.join(map(str, level))}" for level in lod]
        with tempfile.TemporaryDirectory() as outputs:
            self.call("run", str(model), *feeds, *options, "--output-dir", outputs)
            return load_outputs(Path(outputs))

    def run_on(self, model: Path, inputs: Mapping[str, Array], *options: str) -> list[Array]:
        """The same for arrays, whose names need not suit a file."""
        with tempfile.TemporaryDirectory() as scratch:
            save_outputs(Path(scratch, "in"), inputs.values())
            feeds = [f"--input={name}={scratch}/in/{i}.npy" for i, name in enumerate(inputs)]
            self.call("run", str(model), *feeds, *options, "--output-dir", f"{scratch}/out")
            return load_outputs(Path(scratch, "out"))

    def run_on_both_engines(self, model: Path, inputs: Path, *options: str) -> list[Array]:
        """The same, checking that the parallel engine gives the sequential one's bits."""
        outputs = self.run(model, inputs, *options)
        parallel = self.run(model, inputs, *options, "--engine", "parallel")
        for position, (got, want) in enumerate(zip(parallel, outputs, strict=True)):
            if (got.shape, got.tobytes()) != (want.shape, want.tobytes()):
                raise AssertionError(f"the engines differ in output {position}")
        return outputs

    def convert(self, model: Path, format: Format, folder: Path, *options: str) -> Path:
        """Returns the new program file."""
        prefix = folder / "model"
        self.call(
            "convert", str(model), "--to", format.suffix[1:], "--output", str(prefix), *options
        )
        return prefix.with_suffix(format.suffix)

    def kernels(self, model: Path) -> Counter[str]:
        """How many steps of the model's plan run each kernel."""
        steps = self.query("inspect", str(model), "--plan")["steps"]
        return Counter(step["kernel"] for step in steps)

    def query(self, *arguments: str) -> Any:
        """Returns what a subcommand prints under --json."""
        return json.loads(self.call(*arguments, "--json"))

    def call(self, *arguments: str) -> str:
        command = [*self.command, *arguments]
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS
        )
        if result.returncode != 0:
            raise EngineError(
                f"{result.stderr.strip()}\nExit status {result.returncode}: {shlex.join(command)}"
            )
        return result.stdout


def skiff() -> Engine:
    return Engine("Skiff", [os.environ.get("SKIFF_BINARY") or "build/bin/skiff"])
