"""Checks and times whole models."""

import importlib.util
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from commands import (
    DETECTOR,
    PACK,
    RECOGNIZER,
    TESTS,
    CheckError,
    last_json,
    output_of,
    print_heading,
    print_row,
    skiff,
)
from numpy.typing import NDArray

# The models in the pack, with their input's name and its sizes after the batch.
PACKED = {
    "detector": (DETECTOR, "x", (3, 640, 640)),
    "recogniser": (RECOGNIZER, "x", (3, 48, 320)),
    "layout": (PACK / "models/layout_cdla.onnx", "image", (3, 800, 608)),
    "table": (PACK / "models/slanet-1m.onnx", "x", (3, 488, 488)),
}
HAS_TORCH = all(map(importlib.util.find_spec, ["torch", "torchvision", "transformers", "onnx"]))
EXPORTED = ["resnet50", "mobilenet_v2", "minilm"]
NAMES = [*PACKED, *EXPORTED]
TOLERANCES = {"float32": 1e-4, "fast": 1e-2}
# For models that take many shapes: the step between widths, and the largest shape.
VARYING = {"detector": (32, 1, 3, 640, 960), "recogniser": (8, 1, 3, 48, 960)}


def prepare(name: str, scratch: Path) -> tuple[Path, Path]:
    """The model, and a folder with its inputs/, and perhaps the wanted/ results."""
    folder = scratch / name
    if name in EXPORTED:
        if not folder.exists():
            output_of(sys.executable, PACK / "torch_models.py", "export", name, folder)
        return folder / "model.onnx", folder
    model, input_name, sizes = PACKED[name]
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    page = np.load(PACK / "pages/page.npy")[: sizes[1], : sizes[2]]
    np.save(
        folder / "inputs" / input_name, np.broadcast_to(page / 127.5 - 1, (1, *sizes)).astype("f4")
    )
    return model, folder


def arrays_in(folder: Path) -> list[NDArray[Any]]:
    return [np.load(file).astype("f8") for file in sorted(folder.iterdir())]


def results_of(model: Path, inputs: Path, *flags: str) -> list[NDArray[Any]]:
    with tempfile.TemporaryDirectory() as folder:
        given = [f"--input={file.stem}={file}" for file in inputs.iterdir()]
        skiff("run", model, *given, *flags, "--output-dir", folder)
        return arrays_in(Path(folder))


def relative_error(results: list[NDArray[Any]], wanted: list[NDArray[Any]]) -> float:
    errors = [
        np.linalg.norm(got - want) / np.linalg.norm(want) if got.shape == want.shape else np.inf
        for got, want in zip(results, wanted, strict=True)
    ]
    return float(np.max(errors))


def check(device: str, name: str, scratch: Path) -> str:
    if name in EXPORTED and not HAS_TORCH:
        return f"{name}: skipped, since PyTorch is not installed"
    model, folder = prepare(name, scratch)
    inputs = folder / "inputs"
    wanted = arrays_in(folder / "wanted") if name in EXPORTED else results_of(model, inputs)
    errors = {
        precision: relative_error(
            results_of(model, inputs, f"--device={device}", f"--precision={precision}"), wanted
        )
        for precision in TOLERANCES
    }
    report = f"{name}, against {'PyTorch in float64' if name in EXPORTED else 'the CPU'}: "
    report += ", ".join(f"{error:.1e} in {precision}" for precision, error in errors.items())
    if all(errors[precision] <= most for precision, most in TOLERANCES.items()):
        return report
    try:
        given = {"SKIFF_CHECKED_MODEL": model, "SKIFF_CHECKED_INPUTS": inputs}
        output_of(TESTS, "--gtest_filter=OnGpu/*GivenModel*", **given)
    except CheckError as first_fault:
        raise CheckError(f"{report}\n{first_fault}") from None
    raise CheckError(f"{report}\nIn float32, each of its ops agrees with the CPU.")


def milliseconds(model: Path, shape: str, device: str, precision: str) -> str:
    flags = [f"--shape={shape}", f"--device={device}", f"--precision={precision}"]
    report = json.loads(skiff("bench", model, *flags, "--warmup=5", "--runs=30", "--json"))
    return f"{report['median_ms']:.2f}"


def measure(device: str, scratch: Path) -> None:
    """Inputs and results are on the host, for Skiff and for PyTorch."""
    peers: dict[str, Any] = {"models": {}}
    if HAS_TORCH:
        peers = last_json(output_of(sys.executable, PACK / "torch_models.py", "time", device))
        print(f"\n{peers['card']}")
    print_heading(
        "Model", "Batch", "float32 ms", "fast ms", "PyTorch float32", "TF32", "float16 graph"
    )
    for name in [*VARYING, *peers["models"]]:
        model, folder = prepare(name, scratch)
        file = next((folder / "inputs").iterdir())
        for batch in (1, 32):
            shape = f"{file.stem}={'x'.join(map(str, (batch, *np.load(file).shape[1:])))}"
            ours = [milliseconds(model, shape, device, precision) for precision in TOLERANCES]
            theirs = peers["models"].get(name, {}).get(str(batch), ["", "", ""])
            print_row(name, batch, *ours, *theirs)
    print_heading("Model", "Time for a new shape, over that for the same again")
    for name, sizes in VARYING.items():
        ratio = output_of(PACK / "bin/new_shapes", PACKED[name][0], device, *sizes)
        print_row(name, f"{float(ratio):.2f}")
