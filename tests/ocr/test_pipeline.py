"""With real models, `skiff ocr` reads what RapidOCR does, and what was written."""

import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from rapidfuzz.distance import Levenshtein

from harness import pages
from harness.ocr_models import CLASSIFIER, DETECTOR, MODELS, RECOGNIZER, read
from harness.rapid_ocr import SAME_SETTINGS, RapidOcr

LINES = ["Invoice number 20418", "Freight to the north island", "Total paid 315.40"]


@pytest.fixture
def zoo():
    return Path(os.environ.get("SKIFF_MODEL_ZOO") or pytest.skip("SKIFF_MODEL_ZOO is not set"))


def middle(line):
    return np.mean(line["corners"], axis=0)


def differences(ours, theirs):
    """Counts edits. Lines are paired by place, since the two break ties in order differently."""
    edits, unpaired = 0, list(ours)
    for line in theirs:
        nearest = min(unpaired, key=lambda x: np.hypot(*middle(x) - middle(line)), default=None)
        if nearest and np.hypot(*middle(nearest) - middle(line)) < 10:
            unpaired.remove(nearest)
            edits += Levenshtein.distance(nearest["text"], line["text"])
        else:
            edits += len(line["text"])
    return edits + sum(len(line["text"]) for line in unpaired)


def assert_as_rapid_ocr(images):
    rapid = RapidOcr("onnxruntime", batch=1)
    theirs = [rapid.read(image) for image in images]
    edits = list(map(differences, read(images, *SAME_SETTINGS), theirs))
    characters = sum(len(line["text"]) for lines in theirs for line in lines)
    print(f"{sum(edits)} of {characters} characters differ: {edits}")
    assert characters > 300
    assert sum(edits) <= 0.01 * characters


def test_pages_read_as_in_rapid_ocr(tmp_path):
    assert_as_rapid_ocr(pages.write_pages(tmp_path, 50))


def test_photos_read_as_in_rapid_ocr(zoo):
    assert_as_rapid_ocr(sorted((zoo / "images").iterdir()))


def assert_reads(image, lines, folder, *flags):
    """These models are careless of spaces, and of the case of letters such as "s"."""
    image.save(folder / "page.png")
    (found,) = read([folder / "page.png"], *flags)
    got = "".join(line["text"] for line in found).replace(" ", "").lower()
    wanted = "".join(lines).replace(" ", "").lower()
    assert Levenshtein.distance(got, wanted) <= 0.02 * len(wanted), got


@pytest.mark.parametrize("angle", [0, 7, -12, 90, 180, 270])
def test_a_turned_page_is_read_in_order(angle, tmp_path):
    page = pages.draw(LINES).rotate(angle, Image.Resampling.BICUBIC, True, fillcolor="white")
    assert_reads(page, LINES, tmp_path, *MODELS, f"--cls={CLASSIFIER}")


def test_a_very_tall_page(tmp_path):
    lines = [f"Order {1000 + 37 * number}" for number in range(150)]
    assert_reads(pages.draw(lines), lines, tmp_path, *MODELS)


def test_a_very_long_line(tmp_path):
    line = pages.sentence(random.Random(0), 120)
    assert_reads(pages.draw([line]), [line], tmp_path, *MODELS)


@pytest.mark.parametrize("size", [11, 16, 40])
def test_a_word_with_no_margin(size, tmp_path):
    page = pages.draw(["Harbour"], size)
    word = page.crop(page.point(lambda level: 255 - level).getbbox())
    assert_reads(word, ["Harbour"], tmp_path, *MODELS)


def test_words_cut_from_photos(zoo):
    found = read([zoo / "images/word_1.jpg", zoo / "images/word_1.png"], *MODELS)
    assert [[line["text"] for line in lines] for lines in found] == [["韩国小馆"], ["JOINT"]]


def test_settings_and_dictionary_from_inference_yml(zoo, tmp_path):
    """The zoo has such files only for models without weights, so these models borrow them."""
    for stage, model, name in [
        ("det", DETECTOR, "pir_ppocrv5_mobile_det"),
        ("rec", RECOGNIZER, "pir_ppocrv4_mobile_rec"),
    ]:
        shutil.copytree(model, tmp_path / stage)
        shutil.copy(zoo / "graphs" / name / "inference.yml", tmp_path / stage)
    flags = [f"--{stage}={tmp_path / stage}" for stage in ("det", "rec")]
    assert_reads(pages.draw(LINES), LINES, tmp_path, *flags)


def test_blank_images_have_no_lines(tmp_path):
    sizes = [(1, 1), (640, 480), (1, 5000), (30000, 2)]
    paths = [tmp_path / f"{size}{colour}.png" for size in sizes for colour in ("white", "black")]
    for number, path in enumerate(paths):
        Image.new("RGB", sizes[number // 2], "black" if number % 2 else "white").save(path)
    assert read(paths, *MODELS) == [[]] * len(paths)


@pytest.mark.parametrize(
    ("detector", "classifier"),
    [("ppocr_v2.0_det", "ppocr_v2.0_cls"), ("ppocrv3_det_ch", "pplcnet_x0_25_textline_ori")],
)
def test_models_of_other_versions(detector, classifier, zoo, tmp_path):
    models = {"det": detector, "cls": classifier, "rec": "ppocr_v2.0_rec_en_number"}
    flags = [f"--{stage}={zoo / 'trained' / name}" for stage, name in models.items()]
    assert_reads(pages.draw(LINES).rotate(180), LINES, tmp_path, *flags)
