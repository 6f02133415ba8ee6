"""ONNX Runtime as the source of right answers, and small models to put to it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

from harness.arrays import Array
from harness.compare import TOLERANCE, assert_agree
from harness.engine import Engine

type Arrays = Mapping[str, Array]


def answers(model: Path, inputs: Arrays) -> list[Array]:
    """From the ops as they are stored, with nothing fused."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    return list(onnxruntime.InferenceSession(model, options).run(None, dict(inputs)))


def check(skiff: Engine, model: Path, inputs: Arrays, tolerance: float = TOLERANCE) -> None:
    """Raises AssertionError unless Skiff agrees, with its graph passes and without."""
    want = answers(model, inputs)
    for options in ([], ["--no-optimize"]):
        assert_agree(skiff.run_on(model, inputs, *options), want, tolerance)


def graph_of(
    nodes: Sequence[onnx.NodeProto], inputs: Arrays, outputs: Sequence[str], weights: Arrays
) -> onnx.GraphProto:
    """Its inputs have the dtypes and the ranks of these, and any size."""
    declared = [
        onnx.helper.make_tensor_value_info(
            name, onnx.helper.np_dtype_to_tensor_dtype(array.dtype), [None] * array.ndim
        )
        for name, array in inputs.items()
    ]
    results = [onnx.helper.make_empty_tensor_value_info(name) for name in outputs]
    stored = [onnx.numpy_helper.from_array(np.asarray(x), name) for name, x in weights.items()]
    return onnx.helper.make_graph(nodes, "graph", declared, results, stored)


def save(graph: onnx.GraphProto, folder: Path, opset: int = 21, **fields: Any) -> Path:
    versions = {"": opset, "com.microsoft": 1, "local": 1}
    imports = [onnx.helper.make_opsetid(*pair) for pair in versions.items()]
    path = folder / "model.onnx"
    onnx.save(onnx.helper.make_model(graph, opset_imports=imports, ir_version=10, **fields), path)
    return path
