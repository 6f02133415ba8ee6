"""OpenVINO behind the `run` and `bench` forms of the skiff command.

As a command of its own it is driven by the same code as Skiff, and none of its threads outlives
its turn.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from harness.arrays import Array, save_outputs


def load(model: Path, inputs: dict[str, Array], threads: int) -> Any:
    """Returns a request for exactly these inputs, in OpenVINO's best float32 setting."""
    # The package would import its model converter, which reports usage over the network.
    sys.modules.update(dict.fromkeys(["openvino.tools", "openvino_telemetry"]))  # type: ignore[arg-type]
    import openvino

    core = openvino.Core()
    graph = core.read_model(model)
    graph.reshape({name: list(array.shape) for name, array in inputs.items()})
    settings = {
        "INFERENCE_PRECISION_HINT": "f32",
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_HYPER_THREADING": True,  # Or two threads of one core would count as one.
    }
    compiled = core.compile_model(graph, "CPU", settings)
    if (granted := compiled.get_property("INFERENCE_NUM_THREADS")) != threads:
        sys.exit(f"OpenVINO would use {granted} threads, not {threads}")
    request = compiled.create_infer_request()
    for name, array in inputs.items():
        request.set_tensor(name, openvino.Tensor(array))
    return request


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1e3


def run(arguments: argparse.Namespace) -> None:
    inputs = {name: np.load(path) for name, path in arguments.input}
    outputs = load(arguments.model, inputs, arguments.threads).infer()
    save_outputs(arguments.output_dir, outputs.to_tuple())


def bench(arguments: argparse.Namespace) -> None:
    random = np.random.default_rng(0)
    inputs = {
        name: random.random([int(size) for size in sizes.split(",")], np.float32)
        for name, sizes in arguments.shape
    }
    request = load(arguments.model, inputs, arguments.threads)
    times = [
        milliseconds(lambda: request.infer(share_outputs=True))
        for _ in range(arguments.warmup + arguments.runs)
    ][arguments.warmup :]
    print(json.dumps({"median_ms": statistics.median(times), "min_ms": min(times)}))


def main() -> None:
    commands = {"run": run, "bench": bench}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("model", type=Path)
    for option in ("--input", "--shape"):
        parser.add_argument(option, action="append", type=lambda pair: pair.split("=", 1))
    parser.add_argument("--output-dir", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--warmup", type=int, default=3)
    parser.add_argument("--json", action="store_true", help="implied")
    arguments = parser.parse_args()
    commands[arguments.command](arguments)


if __name__ == "__main__":
    main()
