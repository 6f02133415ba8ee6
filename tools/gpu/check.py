"""Checks Skiff's CUDA path against its CPU path, and times it. It exits 1 if any check fails.

`tools/dev gpu-pack` puts this beside all that it uses. It needs a driver, CUDA 13 and NumPy.
"""

import argparse
import importlib.util
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

PACK = Path(__file__).resolve().parent
TESTS = PACK / "lib/skiff_cuda_tests"
# Only the kernels that work in teams share memory and wait for each other.
SANITIZERS = {"memcheck": "OnGpu/*", "racecheck": "OnGpu/*Lines*", "synccheck": "OnGpu/*Lines*"}
TOLERANCE = 1e-4
# For models that come without photos: the input's name and shape.
SYNTHETIC = {
    "ppocrv4_mobile_rec": ("x", (1, 3, 48, 320)),
    "mobilenetv2": ("inputs", (1, 3, 224, 224)),
    "resnet50": ("inputs", (1, 3, 224, 224)),
}
# For models that take many shapes: the step between widths, and the largest shape.
VARYING = {"ppocrv3_det_ch": (32, 1, 3, 640, 960), "ppocrv4_mobile_rec": (8, 1, 3, 48, 480)}
TORCHVISION = {"mobilenetv2": "mobilenet_v2", "resnet50": "resnet50"}


class CheckError(Exception):
    """A command failed, or took too long."""


def output_of(*command: Any) -> str:
    words = [str(word) for word in command]
    try:
        result = subprocess.run(words, capture_output=True, text=True, timeout=90)
    except subprocess.TimeoutExpired as error:
        raise CheckError(error) from None
    if result.returncode != 0:
        raise CheckError(f"{' '.join(words)}:\n{result.stdout[-4000:]}{result.stderr}")
    return result.stdout


def skiff(*arguments: Any) -> str:
    return output_of(PACK / "bin/skiff", *arguments)


def check_kernels() -> bool:
    report = output_of(TESTS, "--gtest_filter=OnGpu/*")
    if "SKIPPED" in report or "[       OK ]" not in report:
        raise CheckError(f"the kernel checks did not run:\n{report[:1000]}")
    print(f"{report.count('[       OK ]')} groups of checks agree with the CPU")
    return True


def sanitize(tool: str, tests: str) -> bool:
    path = f"{os.environ.get('PATH', '')}:/usr/local/cuda/bin"
    if sanitizer := shutil.which("compute-sanitizer", path=path):
        output_of(
            sanitizer, f"--tool={tool}", "--error-exitcode=1", TESTS, f"--gtest_filter={tests}"
        )
    print(
        f"compute-sanitizer's {tool}:", "found nothing" if sanitizer else "skipped, not installed"
    )
    return True


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def write_weights(model: Path) -> None:
    """Real weights would not fit in the pack. These keep the signal near unit size."""
    random = np.random.default_rng(0)
    with (model / "inference.pdiparams").open("wb") as file:
        for weight in json.loads(skiff("inspect", model, "--json"))["weights"]:
            shape = weight["shape"]
            if len(shape) < 2:
                values = random.uniform(0.8, 1.0, shape)
            else:
                fan_in = shape[0] if len(shape) == 2 else np.prod(shape[1:])
                values = random.normal(0, fan_in**-0.5, shape)
            float32_of_shape = b"\x08\x05" + b"".join(b"\x10" + varint(size) for size in shape)
            file.write(struct.pack("<IQIi", 0, 0, 0, len(float32_of_shape)) + float32_of_shape)
            file.write(values.astype("<f4").tobytes())


def prepare(model: Path, scratch: Path) -> tuple[Path, list[str]]:
    """Returns a complete model, and the flags that give it its inputs."""
    if model.name in SYNTHETIC:
        name, shape = SYNTHETIC[model.name]
        model = Path(shutil.copytree(model, scratch / model.name))
        write_weights(model)
        (model / "inputs").mkdir()
        np.save(model / "inputs" / name, np.random.default_rng(0).normal(size=shape).astype("f4"))
    return model, [f"--input={file.stem}={file}" for file in (model / "inputs").iterdir()]


def results_on(device: str, model: Path, inputs: list[str]) -> list[NDArray[Any]]:
    with tempfile.TemporaryDirectory() as folder:
        skiff("run", model, *inputs, "--device", device, "--output-dir", folder)
        return [np.load(file).astype("f8") for file in sorted(Path(folder).iterdir())]


def relative_error(device: str, model: Path, inputs: list[str]) -> float:
    pairs = zip(results_on(device, model, inputs), results_on("cpu", model, inputs), strict=True)
    errors = [
        np.linalg.norm(got - want) / np.linalg.norm(want) if got.shape == want.shape else np.inf
        for got, want in pairs
    ]
    return float(np.max(errors))


def milliseconds(model: Path, *flags: str) -> str:
    return f"{json.loads(skiff('bench', model, *flags, '--json'))['median_ms']:.2f}"


def cost_of_a_new_shape(device: str, model: Path) -> str:
    if model.name not in VARYING:
        return ""
    return f"{float(output_of(PACK / 'bin/new_shapes', model, device, *VARYING[model.name])):.2f}"


def torch_milliseconds(device: str, name: str) -> str:
    if name not in TORCHVISION or importlib.util.find_spec("torchvision") is None:
        return ""
    return output_of(sys.executable, PACK / "torch_peer.py", TORCHVISION[name], device).strip()


def check_model(device: str, packed: Path, scratch: Path) -> bool:
    model, inputs = prepare(packed, scratch)
    error = relative_error(device, model, inputs)
    ours = milliseconds(model, *inputs, "--device", device)
    new_shape = cost_of_a_new_shape(device, model)
    theirs = torch_milliseconds(device, model.name)
    cells = [
        model.name,
        f"{error:.1e}" + ("" if error <= TOLERANCE else " FAILED"),
        milliseconds(model, *inputs),
        ours,
        milliseconds(model, *inputs, "--device", device, "--tf32"),
        new_shape + (" (over 1.2)" if new_shape and float(new_shape) > 1.2 else ""),
        theirs + (" (faster)" if theirs and float(theirs) < float(ours) else ""),
    ]
    print("|", " | ".join(cells), "|", flush=True)
    return error <= TOLERANCE


def passes(check: Callable[..., bool], *arguments: Any) -> bool:
    """A failure does not stop the other checks, since a GPU may be hard to come by."""
    try:
        return check(*arguments)
    except CheckError as error:
        print(f"FAILED: {error}", flush=True)
        return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda:0", help="'cpu' tries this script with no GPU")
    device = parser.parse_args().device
    os.environ["SKIFF_SOURCE_DIR"] = str(PACK)  # Where the tests find the demo's model.
    results = []
    if device != "cpu":
        results.append(passes(check_kernels))
        results += [passes(sanitize, tool, tests) for tool, tests in SANITIZERS.items()]
    print(
        f"\n| Model | Error | CPU ms | {device} ms | TF32 ms | New shape / repeated | PyTorch ms |"
    )
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for model in sorted((PACK / "models").iterdir()):
            results.append(passes(check_model, device, model, Path(scratch)))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
