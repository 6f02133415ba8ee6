"""A draft recogniser must cost next to nothing in accuracy."""

import random
import shutil

import numpy as np
from PIL import Image, ImageFilter

from harness import pages
from harness.document_scores import error_rate
from harness.ocr_models import DEFAULT_MODELS, published, read
from harness.sheet import CHINESE_FACE, FACES
from harness.wording import sentence

DETECTOR = f"--det={published('tiny', 'det')}"
DRAFT_ALONE = [DETECTOR, f"--rec={published('tiny', 'rec')}"]
JAPANESE = ["東京都の天気は晴れのち曇りです", "株式会社山田商事へ送付", "ひらがなだけのぶんしょう"]


def texts(images, *flags):
    return [[line["text"] for line in lines] for lines in read(images, *flags)]


def test_it_is_corrected_on_poor_scans(tmp_path):
    images, truth = [], []
    for seed in range(6):
        dice = random.Random(seed)
        truth += (lines := [sentence(dice, 8) for _ in range(8)])
        image = pages.draw(lines, 28, FACES[seed]).image.convert("L")
        image = image.filter(ImageFilter.GaussianBlur(1.2))
        levels = np.asarray(image.resize((image.width * 2 // 5, image.height * 2 // 5))) * 0.7 + 40
        levels += np.random.default_rng(seed).normal(0, 9, levels.shape)
        images.append(tmp_path / f"{seed}.jpg")
        Image.fromarray(levels.clip(0, 255).astype("u1")).save(images[-1], quality=40)
    alone, corrected = (
        error_rate(" ".join(map(" ".join, texts(images, *models))), " ".join(truth))
        for models in (DRAFT_ALONE, DEFAULT_MODELS)
    )
    assert corrected < min(alone / 2, 0.015), (alone, corrected)


def test_characters_that_it_lacks_are_read(tmp_path):
    pages.draw(JAPANESE, 30, CHINESE_FACE).image.save(page := tmp_path / "page.png")
    assert texts([page], *DRAFT_ALONE) != [JAPANESE]
    assert texts([page], *DEFAULT_MODELS) == [JAPANESE]


def test_it_is_found_within_the_recognisers_folder(tmp_path):
    pages.draw(["Harbour 2048"]).image.save(page := tmp_path / "page.png")
    shutil.copytree(published("small", "rec"), folder := tmp_path / "rec")
    alone = read([page], DETECTOR, f"--rec={folder}")
    shutil.copytree(published("tiny", "rec"), folder / "draft")
    assert read([page], DETECTOR, f"--rec={folder}") == read([page], *DEFAULT_MODELS) != alone


def test_allowed_characters_still_hold(tmp_path):
    pages.draw(["2O48 1O7"]).image.save(page := tmp_path / "page.png")
    assert texts([page], *DEFAULT_MODELS, "--allowed-characters=0123456789") == [["2048 107"]]
