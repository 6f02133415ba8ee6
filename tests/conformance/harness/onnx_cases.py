"""The `onnx` package's own test cases: a model of one op, its inputs and the right outputs."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx.backend.test.case.node import collect_testcases

from harness.arrays import Array

# What a .npy file and Skiff can both hold.
PLAIN_DTYPES = {"BOOL", "INT8", "UINT8", "INT16", "INT32", "INT64", "FLOAT16", "FLOAT", "DOUBLE"}
# The models stay there, as seeds for the fuzzer.
FOLDER = Path(__file__).parents[3] / "build/onnx"
_RANDOM = ("Bernoulli", "Multinomial", "Random")


@dataclass(frozen=True)
class Case:
    name: str
    model: onnx.ModelProto
    inputs: list[object]
    outputs: list[object]
    relative_tolerance: float
    absolute_tolerance: float

    @property
    def ops(self) -> set[str]:
        return {node.op_type for node in self.model.graph.node}

    @property
    def dtypes(self) -> set[str]:
        """Those of its inputs and outputs. What is no tensor counts as its kind."""
        types = [port.type for port in (*self.model.graph.input, *self.model.graph.output)]
        return {
            onnx.TensorProto.DataType.Name(type.tensor_type.elem_type)
            if type.HasField("tensor_type")
            else type.WhichOneof("value")
            for type in types
        }

    @property
    def is_expanded(self) -> bool:
        """Whether it has the op's definition in other ops, in the place of the op."""
        return "_expanded" in self.name

    @property
    def is_for_inference(self) -> bool:
        """Whether it is neither for training, nor one draw from a generator."""
        domains = {node.domain for node in self.model.graph.node}
        return not any(op.startswith(_RANDOM) for op in self.ops) and not any(
            "training" in text for text in (self.name, *domains)
        )

    def save(self) -> Path:
        FOLDER.mkdir(parents=True, exist_ok=True)
        path = FOLDER / f"{self.name}.onnx"
        onnx.save(self.model, path)
        return path

    def feeds(self) -> dict[str, Array]:
        names = [port.name for port in self.model.graph.input]
        return dict(zip(names, map(_as_array, self.inputs), strict=True))

    def check(self, outputs: list[Array]) -> None:
        """Raises AssertionError unless these are right, by the case's own tolerances."""
        for got, want in zip(outputs, map(_as_array, self.outputs), strict=True):
            if want.dtype.kind == "f":
                np.testing.assert_allclose(
                    got, want, self.relative_tolerance, self.absolute_tolerance, strict=True
                )
            else:
                np.testing.assert_array_equal(got, want, strict=True)


def _as_array(value: object) -> Array:
    is_stored = isinstance(value, onnx.TensorProto)
    return np.asarray(onnx.numpy_helper.to_array(value) if is_stored else value)


def all_cases() -> list[Case]:
    with warnings.catch_warnings(action="ignore"):
        cases = collect_testcases()
    return [
        Case(case.name.removeprefix("test_"), case.model, inputs, outputs, case.rtol, case.atol)
        for case in cases
        for inputs, outputs in case.data_sets
    ]
