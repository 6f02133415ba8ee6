"""One small layer, saved in each of the ways that Paddle can lay a model out on disk."""

# Paddle has no types here, and finds its decorator by name, so no typed wrapper can stand in.
# mypy: allow-untyped-decorators

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import nn
from paddle.jit import to_static

X = np.linspace(-1, 1, 8, dtype=np.float32).reshape(2, 4)
FUNCTION = {"input_spec": [paddle.static.InputSpec([None, 4], "float32", "x")], "full_graph": True}
PROPERTY = {"property": True, "full_graph": True}
KINDS = paddle.base.core.VarDesc.VarType


def _tagger(with_forward: bool) -> Any:
    """Paddle 2.6 writes `forward` over any function whose name sorts before it, so none does."""

    class Base(nn.Layer):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.body, self.head, self.tag_head = nn.Linear(4, 3), nn.Linear(3, 2), nn.Linear(3, 5)
            self.unused = nn.Linear(6, 7)
            for parameter in self.parameters():
                parameter.set_value(paddle.uniform(parameter.shape))

        @to_static(**FUNCTION)
        def hidden(self, x: Any) -> Any:
            return self.body(x)

        @to_static(**FUNCTION)
        def scaled(self, x: Any) -> Any:
            return x * 2

        @to_static(**FUNCTION)
        def tags(self, x: Any) -> Any:
            return self.tag_head(self.body(x))

        @to_static(**PROPERTY)
        def count(self) -> int:
            return -(2**40)

        @to_static(**PROPERTY)
        def rate(self) -> float:
            return 0.25

        @to_static(**PROPERTY)
        def title(self) -> str:
            return "étiquette"

        @to_static(**PROPERTY)
        def sizes(self) -> list[int]:
            return [4, 3]

        @to_static(**PROPERTY)
        def means(self) -> list[float]:
            return [0.5, -1.0]

        @to_static(**PROPERTY)
        def labels(self) -> list[str]:
            return ["a", "b"]

    class Tagger(Base):
        @to_static(**FUNCTION)
        def forward(self, x: Any) -> Any:
            return self.head(self.body(x))

    return Tagger() if with_forward else Base()


def _expect(folder: Path, function: str, result: Any) -> None:
    (folder / "expected" / function).mkdir(parents=True)
    np.save(folder / "expected" / function / "0.npy", result.numpy())


def _functions(folder: Path, **options: bool) -> None:
    with_forward = not options.get("skip_forward")
    with paddle.base.dygraph.guard():
        layer = _tagger(with_forward)
        paddle.jit.save(layer, str(folder / "files/model"), **options)
        for function in ["forward"] * with_forward + ["hidden", "scaled", "tags"]:
            _expect(folder, function, getattr(layer, function)(paddle.to_tensor(X)))


class Offset(nn.Layer):  # type: ignore[misc]
    """Has a weight of integers as well as those of floats."""

    def __init__(self) -> None:
        super().__init__()
        self.linear = nn.Linear(4, 3)
        self.register_buffer("offsets", paddle.to_tensor([-7, 0, 2048], "int64"))

    def forward(self, x: Any) -> Any:
        return self.linear(x) + self.offsets.astype("float32")


def _plain(folder: Path, **options: bool) -> dict[str, Any]:
    """Returns the weights, which are exact in float16."""
    with paddle.base.dygraph.guard():
        layer = Offset()
        for parameter in layer.parameters():
            parameter.set_value(paddle.uniform(parameter.shape).astype("float16").astype("float32"))
        _expect(folder, "forward", layer(paddle.to_tensor(X)))
        paddle.jit.save(to_static(layer, **FUNCTION), str(folder / "files/model"), **options)
        return {value.name: value.numpy() for value in layer.state_dict().values()}


def _save_combine(variables: dict[str, Any], path: Path, **attributes: bool) -> bytes:
    """Runs the op on arrays or on vocabularies, and returns what it wrote."""
    program, scope = paddle.static.Program(), paddle.static.Scope()
    block = program.global_block()
    inputs = []
    for name, value in sorted(variables.items()):
        if isinstance(value, dict):
            inputs.append(_declare_vocabulary(block, name))
            scope.var(name).set_vocab(value)
        else:
            inputs.append(block.create_var(name=name, dtype=value.dtype, persistable=True))
            scope.var(name).get_tensor().set(value, paddle.CPUPlace())
    unused = block.create_var(name="bytes", type=KINDS.RAW)
    attrs = {"file_path": str(path), **attributes}
    block.append_op(type="save_combine", inputs={"X": inputs}, outputs={"Y": unused}, attrs=attrs)
    paddle.static.Executor(paddle.CPUPlace()).run(program, scope=scope)
    return path.read_bytes()


def _declare_vocabulary(block: Any, name: str) -> Any:
    return block.create_var(name=name, type=KINDS.VOCAB, persistable=True)


def _float16(folder: Path) -> None:
    _save_combine(_plain(folder), folder / "files/model.pdiparams", save_as_fp16=True)


def _vocabulary(folder: Path) -> None:
    """One op writes one kind of record, so the vocabulary's is put before the others."""
    _plain(folder)
    program_file, weights_file = folder / "files/model.pdmodel", folder / "files/model.pdiparams"
    program = paddle.static.Program.parse_from_string(program_file.read_bytes())
    _declare_vocabulary(program.global_block(), "a_vocabulary")
    program_file.write_bytes(program.desc.serialize_to_string())
    tensors = weights_file.read_bytes()
    vocabulary = _save_combine({"a_vocabulary": {"[PAD]": 0, "船": 7}}, weights_file)
    weights_file.write_bytes(vocabulary + tensors)


LAYOUTS: dict[str, Callable[[Path], object]] = {
    "own_weights": _functions,
    "combined": partial(_functions, combine_params=True),
    "no_forward": partial(_functions, skip_forward=True),
    "no_forward_combined": partial(_functions, skip_forward=True, combine_params=True),
    "separate_parameters": partial(_plain, separate_parameters=True),
    "float16": _float16,
    "vocabulary": _vocabulary,
}


def export_layout(name: str, folder: Path) -> None:
    """Writes files/model.*, inputs/x.npy and expected/FUNCTION/0.npy."""
    paddle.seed(1)
    (folder / "inputs").mkdir()
    np.save(folder / "inputs/x.npy", X)
    with paddle.utils.unique_name.guard():
        LAYOUTS[name](folder.resolve())
