"""Each way of resizing, against the library whose way it is."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest
import yaml
from PIL import Image

OPENCV = {
    "nearest": cv2.INTER_NEAREST,
    "bilinear": cv2.INTER_LINEAR,
    "bicubic": cv2.INTER_CUBIC,
    "area": cv2.INTER_AREA,
    "lanczos": cv2.INTER_LANCZOS4,
}
# From a width and a height to another: smaller, by a whole factor, larger, and each at once.
SIZES = [
    ((211, 157), (64, 48)),
    ((128, 96), (64, 48)),
    ((192, 192), (64, 48)),
    ((37, 29), (100, 71)),
    ((200, 20), (70, 50)),
    ((1, 1), (5, 3)),
]


@pytest.mark.parametrize(("before", "after"), SIZES, ids=str)
@pytest.mark.parametrize(
    ("backend", "name"),
    [("cv2", name) for name in OPENCV]
    + [("pil", name) for name in ("nearest", "bilinear", "bicubic", "box", "lanczos")],
)
def test_noise_is_resized_to_within_a_level(backend, name, before, after, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (*before[::-1], 3), np.uint8)
    if backend == "cv2":
        want = cv2.resize(noise, after, interpolation=OPENCV[name])
    else:
        want = np.asarray(Image.fromarray(noise).resize(after, Image.Resampling[name.upper()]))

    model = shutil.copytree("build/toy_ocr/tasks/classifier", tmp_path / "model")
    step = {"ResizeImage": {"size": list(after), "interpolation": name, "backend": backend}}
    (model / "inference.yml").write_text(yaml.dump({"PreProcess": {"transform_ops": [step]}}))
    Image.fromarray(noise).save(image := tmp_path / "noise.png")
    subprocess.run(["build/bin/apply_transform", model, image, tmp_path / "x.npy"], check=True)

    errors = np.load(tmp_path / "x.npy")[0].transpose(1, 2, 0) - want
    assert abs(errors).max() <= (0 if name == "nearest" else 1)
    if (backend, name) == ("cv2", "bilinear"):
        assert (errors == 0).mean() > 0.99
