"""The folder of real models that $SKIFF_MODEL_ZOO names, and inputs for them."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.arrays import Array
from harness.formats import program_in
from harness.oracle import Oracle

type Shape = tuple[int, ...]


@dataclass(frozen=True)
class Zoo:
    root: Path

    @staticmethod
    def from_environment() -> "Zoo | None":
        root = os.environ.get("SKIFF_MODEL_ZOO")
        return Zoo(Path(root).resolve(strict=True)) if root else None

    def names(self) -> set[str]:
        return {
            path.name for kind in ("trained", "graphs") for path in self.root.glob(f"{kind}/*/")
        }

    def graph(self, name: str) -> Path:
        """The program file of a model that has no weights."""
        return program_in(self.root / "graphs" / name)

    def model(self, name: str, oracle: Oracle) -> Path:
        """The model's program file, beside trained weights if it has any, else seeded ones."""
        if (trained := self.root / "trained" / name).exists():
            return program_in(trained)
        return oracle.with_seeded_weights(name, self.graph(name))

    def sample(self, model: str, name: str) -> Path:
        """A folder with inputs/ made from a photo, and for some models expected/."""
        return self.root / "cases" / model / name


def synthetic_images(shape: Shape, seed: int) -> Array:
    """An NCHW batch with detail at every scale. White noise would average out in a deep net."""
    random = np.random.default_rng(seed)
    batch, channels, height, width = shape
    images = np.zeros(shape)
    for cell in (1, 4, 16, 64, 256):
        cells = random.normal(0, 0.4, (batch, channels, height // cell + 1, width // cell + 1))
        images += cells[:, :, np.arange(height) // cell][..., np.arange(width) // cell]
    return images.astype(np.float32)


def printed_page(shape: Shape) -> Array:
    """Rows of dark strokes on white, so that a detector of text has something to find."""
    rows, columns = np.indices(shape[2:])
    strokes = np.random.default_rng(0).random((shape[2] // 3 + 1, shape[3] // 2 + 1)) < 0.45
    ink = strokes[rows // 3, columns // 2] & (rows % 40 > 20) & (columns % 150 > 20)
    return np.asarray(np.where(ink, -1, 1) + 0.1 * synthetic_images(shape, 0), np.float32)


def tiled_to(shape: Shape, array: Array) -> Array:
    """Crops or repeats `array` along each axis."""
    return array[
        np.ix_(*(np.arange(new) % old for new, old in zip(shape, array.shape, strict=True)))
    ]
