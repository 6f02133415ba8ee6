"""One view of a program file in either format: enough to seed it and to add outputs to it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import paddle

from harness.formats import Format


@dataclass(frozen=True)
class Op:
    """An op of the outermost block. Values go by name in .pdmodel, and by number in PIR."""

    type: str
    operands: list[Any]  # In PIR's order.
    result: Any  # The main one.


@dataclass(frozen=True)
class Weight:
    name: str
    value: Any
    shape: tuple[int, ...]


class StoredProgram(Protocol):
    def ops(self) -> Iterator[Op]: ...
    def weights(self) -> Iterator[Weight]: ...
    def add_output(self, value: Any) -> None: ...
    def serialize(self) -> bytes: ...


class PdmodelProgram:
    SLOT_ORDER = ("X", "Input", "Y", "Filter", "Mean", "Variance", "Scale", "Bias")

    def __init__(self, data: bytes) -> None:
        self._program = paddle.static.Program.parse_from_string(data)
        self._block = self._program.global_block()

    def ops(self) -> Iterator[Op]:
        for op in self._block.ops:
            slots = [slot for slot in self.SLOT_ORDER if slot in op.input_names]
            main = [
                op.output(slot)[0] for slot in ("Out", "Output", "Y") if slot in op.output_names
            ]
            operands = [name for slot in slots for name in op.input(slot)]
            yield Op(op.type, operands, next(iter(main), None))

    def weights(self) -> Iterator[Weight]:
        for variable in filter(paddle.static.io.is_persistable, self._block.vars.values()):
            yield Weight(variable.name, variable.name, variable.shape)

    def add_output(self, value: Any) -> None:
        position = sum(op.type == "fetch" for op in self._block.ops)
        self._block.append_op(
            type="fetch", inputs={"X": [value]}, outputs={"Out": ["fetch"]}, attrs={"col": position}
        )

    def serialize(self) -> bytes:
        return bytes(self._program.desc.serialize_to_string())


class PirProgram:
    def __init__(self, data: bytes) -> None:
        self._document = json.loads(data)
        self._ops = self._document["program"]["regions"][0]["blocks"][0]["ops"]

    def ops(self) -> Iterator[Op]:
        for op in self._ops:
            if op["#"] != "p":
                op_type = op["#"].partition(".")[2].removesuffix("_")
                yield Op(op_type, [operand["%"] for operand in op["I"]], op["O"][0]["%"])

    def weights(self) -> Iterator[Weight]:
        for op in self._ops:
            if op["#"] == "p":
                yield Weight(op["A"][-1], op["O"]["%"], tuple(op["O"]["TT"]["D"][1]))

    def add_output(self, value: Any) -> None:
        types = {result["%"]: result["TT"] for result in self._results()}
        fetches = [op for op in self._ops if op["#"] == "1.fetch"]
        attributes = [
            {"N": "name", "AT": {"#": "0.a_str", "D": f"probe_{len(fetches)}"}},
            {"N": "col", "AT": {"#": "0.a_i32", "D": len(fetches)}},
        ]
        result = {"%": max(types) + 1, "TT": types[value]}
        self._ops.append(fetches[0] | {"A": attributes, "I": [{"%": value}], "O": [result]})

    def serialize(self) -> bytes:
        return json.dumps(self._document, separators=(",", ":")).encode()

    def _results(self) -> Iterator[Any]:
        for op in self._ops:
            yield from [op["O"]] if op["#"] == "p" else op["O"]


def read_program(path: Path) -> StoredProgram:
    data = path.read_bytes()
    return PirProgram(data) if Format.of(path) is Format.PIR else PdmodelProgram(data)
