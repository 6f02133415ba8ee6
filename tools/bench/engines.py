"""The engines, and the ways to start each on a model."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.workloads import CACHE, WORKLOADS
from harness.cache import digest, make_once
from harness.engine import EngineError, skiff

SKIFF = "Skiff"
FAST = "Skiff, fast"
PEERS = ["OpenVINO", "ONNX Runtime", "MNN", "ncnn", "Paddle"]
QUANTISED = "Skiff, quantised"
# These race only if they are asked for.
EXTRAS = ["OpenVINO's default", "Skiff on ONNX", QUANTISED, "Another Skiff"]


def tool(name: str) -> str:
    """One of the benchmark's programs, which are built beside the command."""
    return str(Path(skiff().command[0]).with_name(name))


def _python_of(variable: str) -> str:
    return f"{os.environ[variable]}/bin/python"


@dataclass(frozen=True)
class Forms:
    """A workload's model, in the form that each engine takes."""

    name: str
    model: Path
    sample: Path

    def onnx(self) -> Path:
        if self.model.suffix == ".onnx":
            return self.model
        return WORKLOADS[self.name].onnx or self._convert("onnx", self.model, "onnx")

    def fixed_onnx(self) -> Path:
        return self._convert("fixed_onnx", self.onnx(), "onnx", self.sample)

    def mnn(self) -> Path:
        return self._convert("mnn", self.onnx(), "mnn")

    def ncnn(self) -> Path:
        return self._convert("ncnn", self.onnx(), "ncnn.param", self.sample)

    def quantised(self) -> Path:
        return self._convert("quantised", self.onnx(), "onnx", self.sample)

    def _convert(self, converter: str, source: Path, suffix: str, *more: Path) -> Path:
        python = _python_of("SKIFF_ONNX") if converter == "onnx" else sys.executable

        def fill(folder: Path) -> None:
            command = [python, "-m", "bench.convert", converter, *map(str, (source, folder, *more))]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if result.returncode != 0:
                raise EngineError(f"no conversion to {converter}: {result.stderr.strip()[-400:]}")

        script = Path(__file__).with_name("convert.py")
        key = digest(str(source).encode(), source.read_bytes(), script.read_bytes())
        return make_once(CACHE / converter / self.name, key, "model", fill) / f"model.{suffix}"


def ways_to_start(engine: str, forms: Forms, fixed: bool) -> Iterator[tuple[Sequence[str], Path]]:
    """Commands for a Runner, each with its model. The fastest of those that work will race."""

    def peer(loader: str, python: str = sys.executable) -> list[str]:
        return [python, "-m", "bench.peers", loader, "fixed" if fixed else "changing"]

    runner, is_paddle = tool("bench_runner"), forms.model.suffix == ".pdmodel"
    match engine:
        case "Skiff":
            yield [runner, "float32"], forms.model
        case "Skiff, fast":
            yield [runner, "fast"], forms.model
        case "Skiff on ONNX":
            yield [runner, "float32"], forms.onnx()
        case "Skiff, quantised":
            yield [runner, "float32"], forms.quantised()
        case "Another Skiff":
            yield [os.environ["SKIFF_OTHER_RUNNER"], "float32"], forms.model
        case "OpenVINO" | "OpenVINO's default":
            loader = peer("openvino" if engine == "OpenVINO" else "default_openvino")
            if is_paddle:
                yield loader, forms.model
            yield loader, forms.onnx()
        case "ONNX Runtime":
            yield peer("onnxruntime"), forms.fixed_onnx() if fixed else forms.onnx()
        case "MNN":
            yield peer("mnn"), forms.mnn()
        case "ncnn" if fixed:  # Its converter fixes the shapes.
            yield peer("ncnn"), forms.ncnn()
        case "Paddle" if is_paddle:
            yield peer("paddle", _python_of("SKIFF_PADDLE2")), forms.model
