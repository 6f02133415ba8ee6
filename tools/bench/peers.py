"""Usage: python -m bench.peers ENGINE fixed|changing MODEL THREADS SAMPLE OUTPUTS

The peers' side of the protocol in runner.py, each in its best float32 setting.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from bench.runner import memory_bytes
from harness.arrays import Array, load_inputs, save_outputs

type Sample = dict[str, Array]
# Takes a sample in, and gives the function that runs it. Only that function is timed.
type Feed = Callable[[Sample], Callable[[], Sequence[Any]]]


def openvino(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    # The package would import its model converter, which reports usage over the network.
    sys.modules.update(dict.fromkeys(["openvino.tools", "openvino_telemetry"]))  # type: ignore[arg-type]
    import openvino as ov

    core = ov.Core()
    graph = core.read_model(model)
    graph.reshape(
        {name: [*x.shape] if fixed else [*x.shape[:2], -1, -1] for name, x in sample.items()}
    )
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

    def feed(sample: Sample) -> Callable[[], Sequence[Any]]:
        for name, array in sample.items():
            request.set_tensor(name, ov.Tensor(array))
        return lambda: request.infer(share_outputs=True).to_tuple()

    return feed


def onnxruntime(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime as ort

    ort.disable_telemetry_events()
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    if fixed:
        for name, sizes in json.loads(model.with_suffix(".sizes").read_text()).items():
            for size_name, size in zip(sizes, sample[name].shape, strict=True):
                if size_name:
                    options.add_free_dimension_override_by_name(size_name, size)
    session = ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return lambda sample: lambda: session.run(None, sample)


def paddle(model: Path, threads: int, sample: Sample, fixed: bool, onednn: bool = True) -> Feed:
    from paddle import inference

    config = inference.Config(str(model), str(model.with_suffix(".pdiparams")))
    config.disable_gpu()
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(threads)
    if onednn:
        config.enable_mkldnn()
        if not fixed:
            config.set_mkldnn_cache_capacity(10)  # As PaddleOCR does, or its memory has no bound.
    else:
        config.disable_mkldnn()
    predictor = inference.create_predictor(config)
    outputs = predictor.get_output_names()

    def run() -> Sequence[Any]:
        predictor.run()
        return [predictor.get_output_handle(name).copy_to_cpu() for name in outputs]

    def feed(sample: Sample) -> Callable[[], Sequence[Any]]:
        for name, array in sample.items():
            predictor.get_input_handle(name).copy_from_cpu(array)
        return run

    return feed


def plain_paddle(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    return paddle(model, threads, sample, fixed, onednn=False)


def main() -> None:
    engine, shapes, model, threads, current, outputs = sys.argv[1:]
    loaders: list[Callable[[Path, int, Sample, bool], Feed]]
    loaders = [openvino, onnxruntime, paddle, plain_paddle]
    (load,) = (loader for loader in loaders if loader.__name__ == engine)
    # Whatever an engine prints goes to the log.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    report = {"idle_bytes": memory_bytes("self", "VmRSS"), "started": time.monotonic()}
    sample = load_inputs(Path(current))
    feed = load(Path(model), int(threads), sample, shapes == "fixed")
    run = feed(sample)
    results = run()
    report["finished"] = time.monotonic()
    save_outputs(Path(outputs), results)
    del results
    print(json.dumps(report), file=replies)

    for line in sys.stdin:
        if line.strip() != current:
            current = line.strip()
            run = feed(load_inputs(Path(current)))
        start = time.perf_counter()
        run()
        print(time.perf_counter() - start, file=replies)


if __name__ == "__main__":
    main()
