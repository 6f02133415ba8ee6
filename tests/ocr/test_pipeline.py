"""With real models, `skiff ocr` reads images of unusual shapes, and photographs."""

import os
import random
import shutil
from pathlib import Path

import pytest
from PIL import Image
from rapidfuzz.distance import Levenshtein

from harness import pages
from harness.ocr_models import CLASSIFIER, DETECTOR, MODELS, RECOGNIZER, read
from harness.sheet import CHINESE_FACE, FACES, Sheet

LINES = ["Invoice number 20418", "Freight to the north island", "Total paid 315.40"]


@pytest.fixture
def zoo():
    return Path(os.environ.get("SKIFF_MODEL_ZOO") or pytest.skip("SKIFF_MODEL_ZOO is not set"))


def texts(image, folder, *flags):
    image.save(folder / "page.png")
    (found,) = read([folder / "page.png"], *(flags or MODELS))
    return [line["text"] for line in found]


def assert_reads(image, lines, folder, *flags):
    """These models are careless of the case of letters such as "s"."""
    got, wanted = " ".join(texts(image, folder, *flags)).lower(), " ".join(lines).lower()
    assert Levenshtein.distance(got, wanted) <= 0.02 * len(wanted), got


@pytest.mark.parametrize("flags", [[], [f"--cls={CLASSIFIER}"]], ids=["alone", "classifier"])
@pytest.mark.parametrize("angle", [0, 7, -12, 40, 90, 135, 180, 270])
def test_a_turned_page_is_read_in_order(angle, flags, tmp_path):
    sheet = pages.draw(LINES)
    sheet.lean(angle)
    assert_reads(sheet.image, LINES, tmp_path, *MODELS, *flags)


@pytest.mark.parametrize("angle", [30, -35, 120])
def test_steep_lines_that_are_set_close(angle, tmp_path):
    sheet = Sheet(700, 300, "STIXGeneral")
    pages.fill(sheet, random.Random(0), 20, 20, 660, 8, 20)
    sheet.lean(angle)
    assert_reads(sheet.image, sheet.lines, tmp_path)


def test_corners_turn_with_the_page(tmp_path):
    page = pages.draw(LINES).image
    paths = [tmp_path / f"{quarters}.png" for quarters in range(4)]
    for quarters, path in enumerate(paths):
        page.rotate(90 * quarters, expand=True).save(path)
    found = [[xy for line in lines for xy in line["corners"]] for lines in read(paths, *MODELS)]
    for quarters in range(3):
        last_x = page.size[quarters % 2] - 1
        for (x, y), turned in zip(found[quarters], found[quarters + 1], strict=True):
            assert turned == pytest.approx([y, last_x - x], abs=1)


def test_one_line_upside_down(tmp_path):
    page = pages.draw(LINES).image
    second = (0, 100, page.width, 156)
    page.paste(page.crop(second).rotate(180), second)
    assert texts(page, tmp_path) == LINES


def test_a_note_in_the_margin_does_not_turn_the_page(tmp_path):
    sheet = Sheet(700, 700, FACES[0])
    for row, cells in enumerate([("Date", "12 May"), ("Qty", "16"), ("Tax", "18"), ("Sum", "96")]):
        for left, cell in zip((150, 450), cells, strict=True):
            sheet.write(cell, left, 60 + 60 * row, 22)
    note = "Registered in the north island under the company number 20418"
    sheet.image.paste(pages.draw([note], 14).image.rotate(90, expand=True))
    assert texts(sheet.image, tmp_path) == [*sheet.lines, note]


@pytest.mark.parametrize("text", ["高", "福", "停车"])
def test_the_parts_of_a_large_character_are_no_lines(text, tmp_path):
    sheet = Sheet(100 + 300 * len(text), 500, CHINESE_FACE)
    sheet.write(text, 50, 20, 300)
    assert texts(sheet.image, tmp_path) == [text]


def test_figures_that_read_either_way_up_stay_upright(tmp_path):
    lines = ["903", "806", "69", "1961", "8008"]
    assert texts(pages.draw(lines).image, tmp_path, *MODELS, f"--cls={CLASSIFIER}") == lines


@pytest.mark.parametrize(
    ("ink", "paper", "size", "pitch"),
    [("black", "white", 11, 12), ("#bbb", "white", 14, 22), ("blue", "black", 14, 22)],
    ids=["set close", "faint", "only in one channel"],
)
def test_small_text_on_a_large_screen(ink, paper, size, pitch, tmp_path):
    sheet = Sheet(3840, 2160, FACES[0], ink, paper)
    for row, line in enumerate(2 * LINES):
        sheet.write(line, 2500, 900 + row * pitch, size)
    assert_reads(sheet.image, sheet.lines, tmp_path)


def test_max_side_forbids_closer_looks(tmp_path):
    sheet = Sheet(3840, 2160, FACES[0])
    sheet.write(LINES[1], 2500, 900, 13)
    assert texts(sheet.image, tmp_path) == sheet.lines
    assert texts(sheet.image, tmp_path, *MODELS, "--max-side=960") != sheet.lines


def test_allowed_characters_tell_a_zero_from_an_o(tmp_path):
    """A vehicle's identification number has no I, O or Q."""
    allowed = "--allowed-characters=0123456789ABCDEFGHJKLMNPRSTUVWXYZ"
    free = restricted = length = 0
    for seed, face in enumerate(FACES):
        dice = random.Random(seed)
        codes = ["".join(dice.choices("0011258ABDGSZUV", k=dice.randint(3, 9))) for _ in range(6)]
        sheet = pages.draw(codes, 16, face)
        sheet.scan(dice, 16)
        truth = "".join(codes)
        got = "".join(texts(sheet.image, tmp_path, *MODELS, allowed))
        assert not set(got) & set("IOQ")
        restricted += Levenshtein.distance(got, truth)
        free += Levenshtein.distance("".join(texts(sheet.image, tmp_path)), truth)
        length += len(truth)
    print(f"Of {length} characters, {free} are wrong, and {restricted} with allowed characters")
    assert restricted <= min(free / 3, 0.01 * length)


def test_allowed_characters_do_not_decide_which_way_is_up(tmp_path):
    page = pages.draw(["Paid 90.60", "Cart 1869", "Tax 66"]).image.rotate(180)
    assert texts(page, tmp_path, *MODELS, "--allowed-characters=689.") == ["9.6", "869", "66"]


def test_a_line_of_several_colours(tmp_path):
    sheet, left = Sheet(700, 200, FACES[0]), 40
    for sheet.ink, word in [("red", "Error"), ("black", "in the harbour"), ("#bbb", "window")]:
        sheet.write(word, left, 80, 28)
        left += sheet.measure(f"{word} ", 28)
    assert texts(sheet.image, tmp_path) == ["Error in the harbour window"]


def test_a_very_tall_page(tmp_path):
    lines = [f"Order {1000 + 37 * number}" for number in range(150)]
    assert_reads(pages.draw(lines).image, lines, tmp_path)


def test_a_very_long_line(tmp_path):
    line = pages.sentence(random.Random(0), 120)
    assert_reads(pages.draw([line]).image, [line], tmp_path)


@pytest.mark.parametrize("size", [11, 16, 40])
def test_a_word_with_no_margin(size, tmp_path):
    page = pages.draw(["Harbour"], size).image
    word = page.crop(page.point(lambda level: 255 - level).getbbox())
    assert_reads(word, ["Harbour"], tmp_path)


def test_words_cut_from_photos(zoo):
    found = read([zoo / "images/word_1.jpg", zoo / "images/word_1.png"], *MODELS)
    assert [[line["text"] for line in lines] for lines in found] == [["韩国小馆"], ["JOINT"]]


def test_a_photograph_of_a_receipt(zoo):
    """The text is model-labelled. These models take the receipt's letter O for a zero."""
    wanted = """PHO CAPITAL 107 State Street Montpelier Vermont 802 225 6183 REG 07-24-2017 06:59 PM
        045555 CT 1 1 FOOD T1 $7.95 1 FOOD T1 $3.95 1 FOOD T1 $9.50 3 No TA1 $21.40 TX1 $1.92
        TL $23.32 CASH $23.32 THANK YOU FOR YOUR BUSINESS"""
    (lines,) = read([zoo / "images/254.jpg"], *MODELS)
    got = " ".join(line["text"] for line in lines)
    assert Levenshtein.distance(got, " ".join(wanted.split())) <= 0.05 * len(got), got


def test_settings_and_dictionary_from_inference_yml(zoo, tmp_path):
    """The zoo has such files only for models without weights, so these models borrow them."""
    for role, model, name in [
        ("det", DETECTOR, "pir_ppocrv5_mobile_det"),
        ("rec", RECOGNIZER, "pir_ppocrv4_mobile_rec"),
    ]:
        shutil.copytree(model, tmp_path / role)
        shutil.copy(zoo / "graphs" / name / "inference.yml", tmp_path / role)
    flags = [f"--{role}={tmp_path / role}" for role in ("det", "rec")]
    assert_reads(pages.draw(LINES).image, LINES, tmp_path, *flags)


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
    flags = [f"--{role}={zoo / 'trained' / name}" for role, name in models.items()]
    assert_reads(pages.draw(LINES).image.rotate(180), LINES, tmp_path, *flags)
