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


def openvino(model: Path, threads: int, sample: Sample, fixed: bool, float32: bool = True) -> Feed:
    # The package would import its model converter, which reports usage over the network.
    sys.modules.update(dict.fromkeys(["openvino.tools", "openvino_telemetry"]))  # type: ignore[arg-type]
    import openvino as ov

    core = ov.Core()
    graph = core.read_model(model)
    graph.reshape(
        {name: [*x.shape] if fixed else [*x.shape[:2], -1, -1] for name, x in sample.items()}
    )
    settings = {
        **({"INFERENCE_PRECISION_HINT": "f32"} if float32 else {}),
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


def default_openvino(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    """It takes bfloat16 where the processor has that."""
    return openvino(model, threads, sample, fixed, float32=False)


def onnxruntime(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime as ort

    ort.disable_telemetry_events()
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    session = ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return lambda sample: lambda: session.run(None, sample)


def mnn(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    import MNN

    # On x86, "high" is float32 with Winograd's method, and high memory allows the largest tiles.
    settings = {"backend": "CPU", "numThread": threads, "precision": "high", "memory": "high"}
    runtime = MNN.nn.create_runtime_manager((settings,))
    module = MNN.nn.load_module_from_file(
        str(model), [*sample], [], runtime_manager=runtime, shape_mutable=not fixed
    )

    def variable(array: Array) -> Any:
        dtype, kind = (
            ("float32", MNN.expr.float) if array.dtype.kind == "f" else ("int32", MNN.expr.int)
        )
        return MNN.expr.const(array.astype(dtype), array.shape, MNN.expr.NCHW, kind)

    def feed(sample: Sample) -> Callable[[], Sequence[Any]]:
        inputs = [variable(array) for array in sample.values()]
        return lambda: [
            MNN.expr.convert(x, MNN.expr.NCHW).read().copy() for x in module.forward(inputs)
        ]

    return feed


def ncnn(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    import ncnn

    net = ncnn.Net()
    net.opt.num_threads = threads
    for option in ("fp16_packed", "fp16_storage", "fp16_arithmetic", "bf16_storage"):
        setattr(net.opt, f"use_{option}", False)
    if net.load_param(str(model)) or net.load_model(str(model.with_suffix(".bin"))):
        sys.exit("ncnn cannot load the model")
    names = model.with_suffix(".inputs").read_text().split("\n")

    def run(inputs: Sequence[Array]) -> Sequence[Any]:
        with net.create_extractor() as extractor:
            for position, array in enumerate(inputs):
                extractor.input(f"in{position}", ncnn.Mat(array))
            return [extractor.extract(name)[1].numpy().copy() for name in net.output_names()]

    def feed(sample: Sample) -> Callable[[], Sequence[Any]]:
        # It has no axis for the batch, and no 64-bit numbers.
        inputs = [sample[name][0].astype(f"{sample[name].dtype.kind}4") for name in names]
        return lambda: run(inputs)

    return feed


def paddle(model: Path, threads: int, sample: Sample, fixed: bool) -> Feed:
    from paddle import inference

    config = inference.Config(str(model), str(model.with_suffix(".pdiparams")))
    config.disable_gpu()
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(threads)
    config.enable_mkldnn()
    if not fixed:
        config.set_mkldnn_cache_capacity(10)  # As PaddleOCR does, or its memory has no bound.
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


def main() -> None:
    engine, shapes, model, threads, current, outputs = sys.argv[1:]
    loaders: list[Callable[[Path, int, Sample, bool], Feed]]
    loaders = [openvino, default_openvino, onnxruntime, mnn, ncnn, paddle]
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
