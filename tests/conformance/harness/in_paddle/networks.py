"""Published networks that do not come with Paddle, for the benchmark. Only their shapes matter."""

from collections.abc import Callable
from typing import Any

import paddle
from paddle import nn


class Wired(nn.Layer):  # type: ignore[misc]
    """Computes `wiring(x, *parts)`."""

    def __init__(self, wiring: Callable[..., Any], *parts: Any) -> None:
        super().__init__()
        self.wiring, self.parts = wiring, nn.LayerList(parts)

    def forward(self, x: Any) -> Any:
        return self.wiring(x, *self.parts)


def _conv(inputs: int, outputs: int, size: int, *then: Any, **options: Any) -> Any:
    layer = nn.Conv2D(inputs, outputs, size, padding=size // 2, bias_attr=False, **options)
    return nn.Sequential(layer, nn.BatchNorm2D(outputs), *then)


def _gated(x: Any, gate: Any) -> Any:
    return x * gate(nn.functional.adaptive_avg_pool2d(x, 1))


def _residual(x: Any, branch: Any) -> Any:
    return x + branch(x)


def _encoder(width: int, heads: int, hidden: int, depth: int) -> Any:
    layer = nn.TransformerEncoderLayer(
        width, heads, hidden, activation="gelu", normalize_before=True
    )
    return nn.TransformerEncoder(layer, depth, nn.LayerNorm(width))


def _as_tokens(x: Any) -> Any:
    return x.flatten(2).transpose([0, 2, 1])


def pplcnet_x2_5() -> Any:
    """Cui et al., "PP-LCNet: A Lightweight CPU Convolutional Neural Network", 2021."""
    # Each block's filter size, outputs and stride.
    blocks = [(3, 80, 1), (3, 160, 2), (3, 160, 1), (3, 320, 2), (3, 320, 1), (3, 640, 2)]
    blocks += [(5, 640, 1)] * 5 + [(5, 1280, 2), (5, 1280, 1)]
    width = 40
    layers = [_conv(3, width, 3, nn.Hardswish(), stride=2)]
    for size, outputs, stride in blocks:
        layers.append(_conv(width, width, size, nn.Hardswish(), stride=stride, groups=width))
        if outputs == 1280:
            squeeze, excite = nn.Conv2D(width, width // 4, 1), nn.Conv2D(width // 4, width, 1)
            layers.append(
                Wired(_gated, nn.Sequential(squeeze, nn.ReLU(), excite, nn.Hardsigmoid()))
            )
        layers.append(_conv(width, outputs, 1, nn.Hardswish()))
        width = outputs
    head = [nn.Conv2D(width, 1280, 1), nn.Hardswish(), nn.Flatten(), nn.Linear(1280, 1000)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), *head)


def _gathered(x: Any, *parts: Any) -> Any:
    *steps, join = parts
    results = [x]
    for step in steps:
        results.append(step(results[-1]))
    return join(paddle.concat(results, 1))


def _hgnet_block(inputs: int, middle: int, outputs: int) -> Any:
    steps = [_conv(width, middle, 3, nn.ReLU()) for width in [inputs] + [middle] * 5]
    gate = Wired(_gated, nn.Sequential(nn.Conv2D(outputs, outputs, 1), nn.Sigmoid()))
    return Wired(_gathered, *steps, _conv(inputs + 6 * middle, outputs, 1, nn.ReLU(), gate))


def server_recogniser() -> Any:
    """PP-HGNet small and a transformer of two layers, as in PP-OCRv4's server recogniser."""
    layers = [_conv(3, 64, 3, nn.ReLU(), stride=2)]
    layers += [_conv(64, 64, 3, nn.ReLU()), _conv(64, 128, 3, nn.ReLU())]
    for inputs, middle, stride in [(128, 128, (2, 1)), (256, 160, (1, 2)), (512, 192, (2, 1))]:
        layers.append(_conv(inputs, inputs, 3, stride=stride, groups=inputs))
        layers.append(_hgnet_block(inputs, middle, inputs // 256 * 256 + 256))
    layers.append(Wired(_residual, _hgnet_block(768, 192, 768)))
    layers += [_conv(768, 768, 3, stride=(2, 1), groups=768), _hgnet_block(768, 224, 1024)]
    neck = [nn.AvgPool2D((3, 2)), _conv(1024, 120, 1, nn.Swish()), Wired(_as_tokens)]
    return nn.Sequential(*layers, *neck, _encoder(120, 8, 240, 2), nn.Linear(120, 6625))


def _mean_of_tokens(x: Any) -> Any:
    return x.mean(1)


def vit_small() -> Any:
    """ViT-S/16, which averages its tokens."""
    patches = [nn.Conv2D(3, 384, 16, stride=16), Wired(_as_tokens)]
    head = [Wired(_mean_of_tokens), nn.Linear(384, 1000)]
    return nn.Sequential(*patches, _encoder(384, 6, 1536, 12), *head)


NETWORKS = {make.__name__: make for make in (pplcnet_x2_5, server_recogniser, vit_small)}
