"""The models that are timed, and their inputs."""

import random
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from harness.arrays import Array, load_inputs, save_inputs
from harness.cache import make_once
from harness.formats import Format, program_in
from harness.oracle import Oracle
from harness.zoo import Shape, Zoo, synthetic_images, tiled_to

CACHE = Path("build/bench").resolve()


@dataclass(frozen=True)
class Vision:
    input_name: str
    shape: Shape
    # A zoo sample to tile. A trained detector answers zero to anything but text, and two engines'
    # zeros say nothing about whether they agree.
    sample: str | None = None
    # Other shapes, as an OCR pipeline would give them.
    stream: Sequence[Shape] = ()
    # A shape of ten times the area.
    tenfold: Shape | None = None

    def model(self, name: str, zoo: Zoo, oracle: Oracle) -> Path:
        return zoo.model(name, oracle)

    def inputs(self, name: str, zoo: Zoo, shape: Shape) -> dict[str, Array]:
        if self.sample is None:
            return {self.input_name: synthetic_images(shape, seed=0)}
        photo = load_inputs(zoo.sample(name, self.sample) / "inputs")
        batch = {key: tiled_to((shape[0], *x.shape[1:]), x) for key, x in photo.items()}
        return batch | {self.input_name: tiled_to(shape, photo[self.input_name])}


@dataclass(frozen=True)
class TextEncoder:
    repository: str
    shape: Shape
    stream: Sequence[Shape] = ()
    tenfold: None = None

    def model(self, name: str, zoo: Zoo, oracle: Oracle) -> Path:
        def export(folder: Path) -> None:
            with tempfile.TemporaryDirectory() as checkpoint:
                weights = load_file(hf_hub_download(self.repository, "model.safetensors"))
                save_inputs(Path(checkpoint), weights)
                shutil.copy(hf_hub_download(self.repository, "config.json"), checkpoint)
                oracle.text_encoder(Path(checkpoint), Format.PDMODEL, folder)

        return program_in(make_once(CACHE / name, "export", "model", export))

    def inputs(self, name: str, zoo: Zoo, shape: Shape) -> dict[str, Array]:
        ids = np.random.default_rng(0).integers(1000, 20_000, shape)
        return {"ids": ids, "mask": np.ones_like(ids)}


type Workload = Vision | TextEncoder


def detector(sample: str | None = None) -> Vision:
    sizes = range(352, 897, 32)
    pages = random.Random(0).sample([(1, 3, h, w) for h in sizes for w in sizes if h != w], 12)
    return Vision("x", (1, 3, 640, 640), sample, pages, (1, 3, 2016, 2048))


def recogniser(height: int, sample: str | None = None) -> Vision:
    lines = [(1, 3, height, width) for width in random.Random(0).sample(range(65, 640, 2), 32)]
    return Vision("x", (1, 3, height, 320), sample, lines, (1, 3, height, 3200))


CLASSIFIER = Vision("inputs", (1, 3, 224, 224), tenfold=(1, 3, 704, 704))
WORKLOADS: dict[str, Workload] = {
    "ppocrv3_det_ch": detector("receipt"),
    "ppocrv4_mobile_det": detector(),
    "pir_ppocrv5_mobile_det": detector(),
    "ppocr_v2.0_rec_en_number": recogniser(32, "word"),
    "ppocrv4_mobile_rec": recogniser(48),
    "pir_ppocrv5_mobile_rec": recogniser(48),
    "ppyolo_tiny_coco": Vision("image", (1, 3, 320, 320), "street", tenfold=(1, 3, 1024, 1024)),
    "mobilenetv2": CLASSIFIER,
    "resnet50": CLASSIFIER,
    "all-MiniLM-L6-v2": TextEncoder("sentence-transformers/all-MiniLM-L6-v2", (1, 128)),
}
