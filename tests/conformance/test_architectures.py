"""Skiff gives Paddle's answer on the networks that come with Paddle, in both formats."""

import numpy as np
import pytest

from harness.formats import Format
from harness.gains import Gains
from harness.seeded import Seeded, images


def sequences(batch, source_length, target_length):
    def feed(seed):
        random = np.random.default_rng(seed)
        lengths = source_length - np.arange(batch).reshape(-1, 1, 1, 1)
        return {
            "source": random.standard_normal((batch, source_length, 64), np.float32),
            "target": random.standard_normal((batch, target_length, 64), np.float32),
            "source_mask": np.arange(source_length) < lengths,
            "target_mask": np.triu(np.full((target_length,) * 2, -np.inf, np.float32), 1),
        }

    return feed


SMALL = images("x", (1, 3, 64, 64), (2, 3, 48, 80))
# These networks can be exported for one image size only.
FIXED = images("x", (1, 3, 224, 224), (2, 3, 224, 224))
# The smallest member of each family. A wide ResNet has no op that ResNeXt lacks.
ARCHITECTURES = {
    "LeNet": Seeded(images("x", (1, 1, 28, 28), (3, 1, 28, 28))),
    "alexnet": Seeded(FIXED),
    "densenet121": Seeded(SMALL),
    "googlenet": Seeded(FIXED, Gains(1.15, 1.15)),
    "inception_v3": Seeded(images("x", (1, 3, 107, 107), (2, 3, 75, 91)), Gains(1.15, 1.15)),
    "mobilenet_v1": Seeded(SMALL, Gains(1.3, 1.3)),
    "mobilenet_v2": Seeded(SMALL),
    "mobilenet_v3_small": Seeded(SMALL, Gains(1.3, 1.3)),
    "resnet18": Seeded(SMALL),
    "resnext50_32x4d": Seeded(SMALL),
    "shufflenet_v2_x0_25": Seeded(FIXED),
    "squeezenet1_1": Seeded(SMALL, Gains(1.15, 1.15)),
    "vgg11": Seeded(SMALL),
    "Transformer": Seeded([sequences(1, 9, 6), sequences(3, 17, 11)]),
}


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_architecture_agrees(oracle, skiff, name, format):
    graph = oracle.architecture(name, format)
    ARCHITECTURES[name].check(oracle, skiff, f"{name}-{format}", graph)
