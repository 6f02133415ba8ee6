"""Quotes come out as they were printed, though the recogniser reads most as straight."""

# ruff: noqa: RUF001

import random

import pytest
from PIL import ImageOps

from harness import pages
from harness.document_scores import error_rate
from harness.ocr_models import DEFAULT_MODELS, MODELS, read
from harness.sheet import FACES

CURLY = [
    "She said “the tide has turned,” and we didn’t ask",
    "The captain’s log (“Voyage north”) was lost",
    "It’s called ‘the harbour’ by those who’ve seen it",
    "They left after the sailors’ meal",
]
STRAIGHT = [line.translate(str.maketrans("“”‘’", "\"\"''")) for line in CURLY]


def quotes_in(lines):
    return ["".join(one for one in line if one in "\"“”„'‘’") for line in lines]


def texts(tmp_path, images, *flags):
    paths = [tmp_path / f"{number}.png" for number in range(len(images))]
    for image, path in zip(images, paths, strict=True):
        image.save(path)
    return [[line["text"] for line in lines] for lines in read(paths, *flags)]


@pytest.mark.parametrize("lines", [CURLY, STRAIGHT], ids=["curly", "straight"])
def test_in_each_typeface_on_a_scan(tmp_path, lines):
    sheets = [pages.draw(lines, 36, face) for face in FACES]
    for seed, sheet in enumerate(sheets):
        sheet.scan(random.Random(seed), 36)
    all_got = texts(tmp_path, [sheet.image for sheet in sheets], *DEFAULT_MODELS)
    got, wanted = "".join(quotes_in(map("".join, all_got))), "".join(quotes_in(lines)) * len(FACES)
    # The recogniser may miss one, or take it for a single one, but none is of the other style.
    assert set(got) == set(wanted) and error_rate(got, wanted) < 0.04


@pytest.mark.parametrize("lines", [CURLY, STRAIGHT], ids=["curly", "straight"])
@pytest.mark.parametrize("models", [DEFAULT_MODELS, MODELS], ids=["v6", "v4"])
def test_light_on_dark_and_turned(tmp_path, lines, models):
    image = ImageOps.invert(pages.draw(lines, 36, "DejaVuSerif").image).rotate(90, expand=True)
    assert quotes_in(*texts(tmp_path, [image], *models)) == quotes_in(lines)


@pytest.mark.parametrize(
    "lines",
    [
        [*CURLY, 'print("hello", name)', "name = 'value'", 'Order a pipe of 12" today'],
        ["Back in the ’90s, ’tis said, it was “the best”", "They wrote on “rock ’n’ roll” to us"],
        [*CURLY, '{"name":"Alice","city":"Paris"}', ",,Paris,France"],
        ["“We won,” said the class of ’99, “back in ’05.”", "He said:“Go now.”"],
        ["Er sagte: „Guten Morgen“, und ging.", "Das ist „schnell“ und gut gemacht."],
        ["To jest „szybki” lis.", "Nowy „dom” stoi tam."],
        ["Il fait beau cet été à l'école", "Parce qu'il était déjà l'aîné"],
    ],
    ids=["code", "apostrophes", "data", "years", "German", "Polish", "accents"],
)
def test_by_their_own_shapes(tmp_path, lines):
    images = [pages.draw(lines, 40, face).image for face in ("STIXGeneral", "DejaVuSans")]
    assert list(map(quotes_in, texts(tmp_path, images, *DEFAULT_MODELS))) == [quotes_in(lines)] * 2


def test_allowed_characters_are_not_curled(tmp_path):
    image = pages.draw(["it’s it’s it’s"], 40, "STIXGeneral").image
    assert quotes_in(*texts(tmp_path, [image], *DEFAULT_MODELS, "--allowed-characters=its'")) == [
        "'''"
    ]
