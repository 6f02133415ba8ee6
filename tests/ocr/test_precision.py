"""`--precision fast`, which OCR takes by default, against float32 on trained models."""

import numpy as np
import pytest
from PIL import Image

from harness import ocr_models, pages
from harness.engine import skiff
from harness.formats import program_in
from harness.zoo import Zoo

MOST_CHANGED = 0.005


@pytest.fixture(scope="module")
def zoo():
    return Zoo.from_environment() or pytest.skip("SKIFF_MODEL_ZOO is not set")


def crops(zoo, pattern, count, size):
    """Random parts of the zoo's photos, half of them mirrored, as ImageNet's models take them."""
    random = np.random.default_rng(0)
    photos = [
        Image.open(path).convert("RGB") for path in sorted(zoo.root.glob(f"images/{pattern}"))
    ]
    batch = []
    for number in range(count):
        photo = photos[number % len(photos)]
        extent = random.uniform(0.3, 1, 2) * photo.size
        corner = random.uniform(0, photo.size - extent)
        crop = np.asarray(photo.resize(size, box=(*corner, *(corner + extent))))
        batch.append(crop[:, :: random.choice([1, -1])])
    levels = (np.stack(batch) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return np.ascontiguousarray(levels.transpose(0, 3, 1, 2), np.float32)


def run_both(zoo, name, inputs):
    model = program_in(zoo.root / "trained" / name)
    return [skiff().run_on(model, inputs, f"--precision={one}") for one in ("float32", "fast")]


def test_a_classifier_keeps_its_answers(zoo):
    inputs = {"x": crops(zoo, "*.*g", 1000, (160, 80))}
    (exact,), (fast,) = run_both(zoo, "pplcnet_x0_25_textline_ori", inputs)
    changed = exact.argmax(1) != fast.argmax(1)
    print(f"{changed.sum()} of {changed.size} changed; the most was {abs(exact - fast).max():.1e}")
    assert len(set(exact.argmax(1))) > 1
    assert changed.mean() < MOST_CHANGED


def test_a_detector_keeps_its_objects(zoo):
    count = 250
    inputs = {
        "image": crops(zoo, "000*.jpg", count, (320, 320)),
        "im_shape": np.full((count, 2), 320, np.float32),
        "scale_factor": np.ones((count, 2), np.float32),
    }
    exact, fast = (
        [rows[rows[:, 1] >= 0.02] for rows in np.split(boxes, np.cumsum(counts)[:-1])]
        for boxes, counts in run_both(zoo, "ppyolo_tiny_coco", inputs)
    )

    def lost(rows, others):
        """How many have no other with their label and, within a pixel, their corners."""
        distances = abs(rows[:, None] - others[None])
        return (~((distances[..., 0] == 0) & (distances[..., 2:].max(-1) <= 1)).any(1)).sum()

    changed = sum(max(lost(a, b), lost(b, a)) for a, b in zip(exact, fast, strict=True))
    objects = sum(map(len, exact))
    print(f"{changed} of {objects} changed")
    assert objects > 400
    assert changed / objects < MOST_CHANGED


def test_a_batch_gives_what_its_pages_do_alone(tmp_path):
    images = pages.write_pages(tmp_path, range(6), [pages.note])
    alone = [ocr_models.read([image], *ocr_models.MODELS, "--threads=1")[0] for image in images]
    assert ocr_models.read(images, *ocr_models.MODELS) == alone
