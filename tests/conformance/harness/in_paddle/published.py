"""Runs models that the running release of Paddle did not write."""

from pathlib import Path
from typing import Any

import paddle

from harness.formats import OLD_PROGRAM, Format
from harness.in_paddle import FORMAT
from harness.in_paddle.run import load, run


def _load_old_layout(model: Path, executor: Any) -> Any:
    """The weights of a `__model__` are all in `params`, or each in a file of its own."""
    program = paddle.static.Program.parse_from_string(model.read_bytes())
    paddle.static.load_vars(
        executor,
        str(model.parent),
        program,
        predicate=paddle.static.io.is_persistable,
        filename="params" if model.with_name("params").exists() else None,
    )
    for variable in program.list_vars():
        # Without its index, a sparse table finds none of its rows.
        if variable.type == paddle.base.core.VarDesc.VarType.SELECTED_ROWS:
            paddle.static.global_scope().find_var(variable.name).get_selected_rows().sync_index()
    outputs = [program.global_block().var(name) for name in program.desc.get_fetch_target_names()]
    return program, program.desc.get_feed_target_names(), outputs


def _load_with_stable_sorts(model: Path, executor: Any) -> Any:
    """Paddle's CPU sort leaves ties in whatever order the C++ library does, unless told not to."""
    program, input_names, outputs = load(model, executor)
    for op in program.global_block().ops:
        if op.type == "argsort":
            op._set_attr("stable", True)
    return program, input_names, outputs


def _load_with_fusions(model: Path, executor: Any) -> Any:
    """Only `fused_conv2d` now reads the bias and the activation that old passes gave `conv2d`."""
    program, input_names, outputs = load(model, executor)
    for op in program.global_block().ops:
        if op.type == "conv2d" and "Bias" in op.input_names and op.input("Bias"):
            op.desc.set_type("fused_conv2d")
    return program, input_names, outputs


def run_published(model: Path, folder: Path) -> None:
    if Format.of(model) is FORMAT:
        usual = _load_with_fusions if FORMAT is Format.PDMODEL else load
        run(model, folder, _load_old_layout if model.name == OLD_PROGRAM else usual)
    else:  # A .pdmodel in Paddle 3.
        with paddle.pir_utils.OldIrGuard():
            run(model, folder, _load_with_stable_sorts)
