"""Usage: python -m bench.convert CONVERTER MODEL FOLDER [SAMPLE]

Writes the model in another form, as FOLDER/model.SUFFIX. Each converter runs in a process of its
own, since they print, and some exit.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness.arrays import load_inputs
from harness.wheels import in_wheel


def onnx(model: Path, folder: Path) -> None:
    import paddle2onnx

    weights, output = model.with_suffix(".pdiparams"), folder / "model.onnx"
    # With opset 17, layer norm is one op.
    paddle2onnx.export(str(model), str(weights), str(output), 17, optimize_tool="None")


def fixed_onnx(model: Path, folder: Path, sample: Path) -> None:
    """The same model, declared to take only the sample's shapes."""
    import onnx

    graph, inputs = onnx.load(model), load_inputs(sample)
    for port in graph.graph.input:
        for declared, size in zip(
            port.type.tensor_type.shape.dim, inputs[port.name].shape, strict=True
        ):
            declared.dim_value = size
    onnx.save(graph, folder / "model.onnx")


def mnn(model: Path, folder: Path) -> None:
    import _tools  # MNN's own wrapper of this would report usage over the network.

    paths = ["--modelFile", str(model), "--MNNModel", str(folder / "model.mnn")]
    _tools.mnnconvert(["mnnconvert", "-f", "ONNX", *paths])


def input_names(model: Path) -> list[str]:
    import onnx

    return [port.name for port in onnx.load(model).graph.input]


def ncnn(model: Path, folder: Path, sample: Path) -> None:
    """ncnn's inputs have only positions, so it also writes their names."""
    names, inputs = input_names(model), load_inputs(sample)
    shapes = ",".join(
        f"{[*x.shape]}{x.dtype.kind}{8 * x.itemsize}".replace(" ", "")
        for x in map(inputs.__getitem__, names)
    )
    shutil.copy(model, folder / "model.onnx")
    command = [str(in_wheel("pnnx", "pnnx")), "model.onnx", f"inputshape={shapes}", "fp16=0"]
    subprocess.run(command, cwd=folder, check=True)
    for file in folder.iterdir():
        if not file.name.startswith("model.ncnn."):
            file.unlink()
    (folder / "model.ncnn.inputs").write_text("\n".join(names))


def quantised(model: Path, folder: Path, sample: Path) -> None:
    """As ONNX Runtime advises: a transformer dynamically, and other models statically, as QDQ."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnx
    import onnxruntime as ort
    from onnxruntime import quantization

    graph, output = onnx.load(model), folder / "model.onnx"
    if graph.opset_import[0].version < 13:  # Which brought scales for each channel.
        graph = onnx.version_converter.convert_version(graph, 13)
    options = ort.SessionOptions()  # These fold constants and batch norms first.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(output)
    ort.InferenceSession(graph.SerializeToString(), options)
    types = [node.op_type for node in graph.graph.node]
    if types.count("MatMul") > types.count("Conv"):
        quantization.quantize_dynamic(output, output, ["MatMul"], per_channel=True)
        return
    samples = iter([load_inputs(sample)])
    reader = type("Reader", (), {"get_next": lambda self: next(samples, None)})()
    quantization.quantize_static(
        output, output, reader, op_types_to_quantize=["Conv", "MatMul", "Gemm"], per_channel=True
    )


if __name__ == "__main__":
    globals()[sys.argv[1]](*(Path(path).absolute() for path in sys.argv[2:]))
