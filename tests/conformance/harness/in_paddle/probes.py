"""Exposes a model's inner tensors, since a final softmax or sigmoid can hide a fault."""

from pathlib import Path

import numpy as np

from harness.in_paddle.stored_program import read_program

PROBES = 5
PRODUCTS = {"conv2d", "depthwise_conv2d", "conv2d_transpose", "matmul", "matmul_v2"}


def add_probes(model: Path, folder: Path) -> None:
    """Copies `model` into `folder`, also fetching products spaced evenly up to the last one."""
    program = read_program(model)
    products = [op.result for op in program.ops() if op.type in PRODUCTS and not op.is_nested]
    for stretch in np.array_split(np.arange(len(products)), min(PROBES, len(products))):
        program.add_output(products[stretch[-1]])
    (folder / model.name).write_bytes(program.serialize())
    weights = model.with_suffix(".pdiparams")
    (folder / weights.name).hardlink_to(weights)
