"""OCR takes at most 200 MB beyond its models and the decoded images, whatever their shape."""

import random
import subprocess

import pytest
from PIL import Image

from harness import pages
from harness.ocr_models import DETECTOR, DICTIONARY, RECOGNIZER
from harness.sheet import FACES, Sheet


def strip(width, height):
    """With words all along it, so that no tile is blank."""
    sheet = Sheet(width, height, FACES[0])
    for left in range(10, width - 100, 6000):
        sheet.write("Harbour", left, 4, 20)
    return sheet.image.convert("L"), len(sheet.lines)


def long_line():
    sheet = pages.draw([pages.sentence(random.Random(0), 120)])
    return sheet.image.convert("L"), 1


def page():
    sheet = pages.letter(random.Random(0), [8], [300], 4)
    return sheet.image, len(sheet.lines)


def huge(mode):
    image = Image.new(mode, (11000, 11000), "white")
    image.paste(pages.draw(["Harbour"], 40).image, (5000, 5000))
    return image, 1


CASES = {
    "32000x128": (lambda: strip(32000, 128), "png", 1),
    "500000x32": (lambda: strip(500000, 32), "png", 1),
    "32000x128_by_16": (lambda: strip(32000, 128), "png", 16),
    "long_line_by_16": (long_line, "png", 16),
    "page_by_16": (page, "png", 16),
    "121_million_with_alpha": (lambda: huge("RGBA"), "png", 1),
    "121_million_jpeg": (lambda: huge("RGB"), "jpg", 1),
    "121_million_bmp": (lambda: huge("RGB"), "bmp", 1),
}


@pytest.mark.parametrize("name", CASES)
def test_reads_under_a_cap(name, tmp_path):
    make, suffix, callers = CASES[name]
    image, lines = make()
    path = tmp_path / f"image.{suffix}"
    image.save(path, compress_level=1)
    decoded = callers * image.width * image.height * len(image.getbands()) // 10**6
    arguments = [DETECTOR, RECOGNIZER, DICTIONARY, path, callers, decoded + 200]
    done = subprocess.run(
        ["build/bin/read_under_cap", *map(str, arguments)], capture_output=True, text=True
    )
    path.unlink()
    print(f"{name}: {done.stdout.strip()}, of which {decoded} MB is decoded images")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"{callers * lines} lines")
