"""Writes and runs programs with save_combine and load_combine, which exporting would prune."""

import contextlib
from pathlib import Path
from typing import Any

import paddle

from harness.combine import VOCABULARY, Program, Variable
from harness.formats import Format
from harness.in_paddle import FORMAT
from harness.in_paddle.run import run

KINDS = paddle.base.core.VarDesc.VarType


def _declare(block: Any, variable: Variable) -> Any:
    if variable.dtype == VOCABULARY:
        return block.create_var(name=variable.name, type=KINDS.VOCAB)
    shape = [-1] * variable.rank
    return block.create_var(
        name=variable.name, dtype=variable.dtype, shape=shape, lod_level=variable.lod_level
    )


def _build(wanted: Program) -> Any:
    program = paddle.static.Program()
    block = program.global_block()
    variables = [_declare(block, variable) for variable in wanted.variables]
    if wanted.load:
        block.append_op(type="load_combine", outputs={"Out": variables}, attrs=wanted.load)
    if wanted.save:
        unused = block.create_var(name="bytes", type=KINDS.RAW)
        block.append_op(
            type="save_combine", inputs={"X": variables}, outputs={"Y": unused}, attrs=wanted.save
        )
    tensors = [variable.name for variable in wanted.variables if variable.dtype != VOCABULARY]
    if not wanted.load:
        paddle.static.io.prepend_feed_ops(program, tensors)
    if not tensors:  # A model must have an output.
        with paddle.static.program_guard(program):
            tensors = [paddle.full([1], 1).name]
    paddle.static.io.append_fetch_ops(program, tensors)
    return program


def export_and_run(variables: list[Any], load: Any, save: Any, folder: Path) -> None:
    """Paddle 3 has no Python function for these ops, but translates them from the older form."""
    is_pir = FORMAT is Format.PIR
    with paddle.pir_utils.OldIrGuard() if is_pir else contextlib.nullcontext():
        program = _build(Program([Variable(**variable) for variable in variables], load, save))
    model = folder / f"model{FORMAT.suffix}"
    if is_pir:
        paddle.base.core.serialize_pir_program(
            paddle.pir.translate_to_pir(program.desc), str(model)
        )
    else:
        model.write_bytes(program.desc.serialize_to_string())
    run(model, folder)
