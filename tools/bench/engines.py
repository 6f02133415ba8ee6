"""The engines, and the ways to start each on a model."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.workloads import CACHE
from harness.cache import digest, make_once
from harness.engine import EngineError, skiff
from harness.formats import Format
from harness.oracle import ENVIRONMENT_VARIABLES

SKIFF = "Skiff"
PEERS = ["OpenVINO", "ONNX Runtime", "Paddle"]
# As a peer, this shows what a model loses by its conversion.
SKIFF_ON_ONNX = "Skiff on ONNX"


def tool(name: str) -> str:
    """One of the benchmark's programs, which are built beside the command."""
    return str(Path(skiff().command[0]).with_name(name))


def as_onnx(name: str, model: Path) -> Path:
    def convert(folder: Path) -> None:
        script = Path(__file__).with_name("to_onnx.py")
        command = [f"{os.environ['SKIFF_ONNX']}/bin/python", script, model, folder / "model.onnx"]
        result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        if result.returncode != 0:
            raise EngineError(f"paddle2onnx failed: {result.stderr.strip()[-400:]}")

    key = digest(model.read_bytes(), model.with_suffix(".pdiparams").read_bytes())
    return make_once(CACHE / "onnx" / name, key, "model", convert) / "model.onnx"


def ways_to_start(
    engine: str, name: str, model: Path, fixed: bool
) -> Iterator[tuple[Sequence[str], Path]]:
    """Commands for a Runner, each with its model. The first that works is the best."""

    def peer(loader: str, python: str = sys.executable) -> list[str]:
        return [python, "-m", "bench.peers", loader, "fixed" if fixed else "changing"]

    match engine:
        case "Skiff":
            yield [tool("bench_runner")], model
        case "Skiff on ONNX":
            yield [tool("bench_runner")], as_onnx(name, model)
        case "OpenVINO":
            if Format.of(model) is Format.PDMODEL:
                yield peer("openvino"), model
            yield peer("openvino"), as_onnx(name, model)
        case "ONNX Runtime":
            yield peer("onnxruntime"), as_onnx(name, model)
        case "Paddle":
            python = f"{os.environ[ENVIRONMENT_VARIABLES[Format.of(model)]]}/bin/python"
            yield peer("paddle", python), model
            yield peer("plain_paddle", python), model
