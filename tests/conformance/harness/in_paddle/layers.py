"""Exports whole networks as their users do, with paddle.jit.save."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle
from paddle.static import InputSpec

from harness.in_paddle.networks import NETWORKS

FIXED_SHAPES = {
    "LeNet": [1, 28, 28],
    "alexnet": [3, 224, 224],
    "googlenet": [3, 224, 224],
    "shufflenet_v2_x0_25": [3, 224, 224],
}


def save_layer(make: Callable[[], Any], inputs: list[Any], folder: Path) -> None:
    with paddle.base.dygraph.guard(), paddle.utils.unique_name.guard():
        layer = make()
        layer.eval()
        traced = paddle.jit.to_static(layer, input_spec=inputs, full_graph=True)
        paddle.jit.save(traced, str(folder / "model"))


def _transformer() -> Any:
    return paddle.nn.Transformer(
        64, nhead=4, num_encoder_layers=2, num_decoder_layers=2, dim_feedforward=96
    )


def export_architecture(name: str, folder: Path) -> None:
    """Writes the Transformer, or one of NETWORKS or of paddle.vision.models, with no weights."""
    if name == "Transformer":
        sequences = [InputSpec([None, None, 64], name=name) for name in ("source", "target")]
        masks = [
            InputSpec([None, 1, 1, None], "bool", "source_mask"),
            InputSpec([None, None], name="target_mask"),
        ]
        save_layer(_transformer, sequences + masks, folder)
    else:
        images = InputSpec([None, *FIXED_SHAPES.get(name, [3, None, None])], name="x")
        save_layer(NETWORKS.get(name) or getattr(paddle.vision.models, name), [images], folder)
    for weights in folder.glob("*.pdiparams*"):
        weights.unlink()
