"""One view of a program file in either format: enough to seed it and to add outputs to it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import paddle

from harness.formats import Format

PIR_DTYPES = {"0.t_f32": "float32", "0.t_i32": "int32", "0.t_i64": "int64", "0.t_bool": "bool"}


@dataclass(frozen=True)
class Op:
    """Values go by name in .pdmodel, and by number in PIR."""

    type: str
    operands: list[Any]  # In PIR's order.
    result: Any  # The main one.
    is_nested: bool  # In a loop or a branch.


@dataclass(frozen=True)
class Weight:
    name: str
    value: Any
    shape: tuple[int, ...]
    dtype: str


class StoredProgram(Protocol):
    def ops(self) -> Iterator[Op]: ...
    def weights(self) -> Iterator[Weight]: ...
    def add_output(self, value: Any) -> None: ...
    def serialize(self) -> bytes: ...


class PdmodelProgram:
    SLOT_ORDER = (
        *("X", "Input", "Ids", "Y", "Filter", "W", "WeightList", "InScale"),
        *("Mean", "Variance", "Scale", "Bias"),
    )

    def __init__(self, data: bytes) -> None:
        self._program = paddle.static.Program.parse_from_string(data)
        self._block = self._program.global_block()

    def ops(self) -> Iterator[Op]:
        for op in (op for block in self._program.blocks for op in block.ops):
            slots = [slot for slot in self.SLOT_ORDER if slot in op.input_names]
            main = [
                name
                for slot in ("Out", "Output", "Y")
                if slot in op.output_names
                for name in op.output(slot)
            ]
            operands = [name for slot in slots for name in op.input(slot)]
            yield Op(op.type, operands, next(iter(main), None), op.block.idx > 0)

    def weights(self) -> Iterator[Weight]:
        for variable in filter(paddle.static.io.is_persistable, self._block.vars.values()):
            dtype = paddle.base.data_feeder.convert_dtype(variable.dtype)
            yield Weight(variable.name, variable.name, variable.shape, dtype)

    def add_output(self, value: Any) -> None:
        position = sum(op.type == "fetch" for op in self._block.ops)
        self._block.append_op(
            type="fetch", inputs={"X": [value]}, outputs={"Out": ["fetch"]}, attrs={"col": position}
        )

    def serialize(self) -> bytes:
        return bytes(self._program.desc.serialize_to_string())


def _pir_ops(owner: Any) -> Iterator[Any]:
    """The ops within a program or an op, at every depth."""
    for region in owner.get("regions", []):
        for block in region["blocks"]:
            for op in block["ops"]:
                yield op
                yield from _pir_ops(op)


def _pir_results(op: Any) -> list[Any]:
    return [op["O"]] if op["#"] == "p" else list(op["O"])


class PirProgram:
    def __init__(self, data: bytes) -> None:
        self._document = json.loads(data)
        self._ops = self._document["program"]["regions"][0]["blocks"][0]["ops"]

    def ops(self) -> Iterator[Op]:
        outermost = set(map(id, self._ops))
        for op in _pir_ops(self._document["program"]):
            if op["#"] != "p" and op["O"]:
                op_type = op["#"].partition(".")[2].removesuffix("_")
                operands = [operand["%"] for operand in op["I"]]
                yield Op(op_type, operands, op["O"][0]["%"], id(op) not in outermost)

    def weights(self) -> Iterator[Weight]:
        for op in self._ops:
            if op["#"] == "p":
                element, shape, *_ = op["O"]["TT"]["D"]
                yield Weight(op["A"][-1], op["O"]["%"], tuple(shape), PIR_DTYPES[element["#"]])

    def add_output(self, value: Any) -> None:
        ops = _pir_ops(self._document["program"])
        types = {result["%"]: result["TT"] for op in ops for result in _pir_results(op)}
        fetches = [op for op in self._ops if op["#"] == "1.fetch"]
        attributes = [
            {"N": "name", "AT": {"#": "0.a_str", "D": f"probe_{len(fetches)}"}},
            {"N": "col", "AT": {"#": "0.a_i32", "D": len(fetches)}},
        ]
        result = {"%": max(types) + 1, "TT": types[value]}
        self._ops.append(fetches[0] | {"A": attributes, "I": [{"%": value}], "O": [result]})

    def serialize(self) -> bytes:
        return json.dumps(self._document, separators=(",", ":")).encode()


def read_program(path: Path) -> StoredProgram:
    data = path.read_bytes()
    return PirProgram(data) if Format.of(path) is Format.PIR else PdmodelProgram(data)
