"""Published models, exported by PyTorch, agree with ONNX Runtime and run on the tuned kernels."""

import numpy as np
import pytest

from harness.onnx_runtime import check
from harness.zoo import synthetic_images

random = np.random.default_rng(0)
PADDED = random.integers(1000, 20_000, (3, 21)) * (np.arange(21) < [[21], [4], [13]])
# Each one's input, and its number of attention layers.
MODELS = {
    "resnet": (synthetic_images((1, 3, 224, 224), 0), 0),
    "vit": (synthetic_images((1, 3, 224, 224), 0), 12),
    "bert": (PADDED, 6),
    "gpt2": (PADDED, 6),
    "whisper": (synthetic_images((1, 1, 80, 3000), 0)[0], 4),
}
EXPORTS = [*((name, "trace") for name in MODELS), ("bert", "dynamo"), ("vit", "dynamo")]


@pytest.mark.parametrize(("name", "exporter"), EXPORTS)
def test_export_agrees(skiff, export, name, exporter):
    model = export("pytorch", name, exporter) / "model.onnx"
    x, layers = MODELS[name]
    check(skiff, model, {"x": x})
    kernels = skiff.kernels(model)
    assert kernels["attention_fused<float32>"] == layers
    assert not [kernel for kernel in kernels if kernel.startswith("erf")]
