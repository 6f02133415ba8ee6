"""A paragraph that flows around a picture stays whole, and the caption follows the picture."""

import random

import numpy as np
import pytest
from PIL import Image

from harness.document_scores import error_rate
from harness.layouts import FAMILIES
from harness.sheet import Sheet
from harness.wording import paragraph

SIZE = 26
ROWS = 30
CAPTION = ["The old harbour", "seen from the north", "in winter"]
# The sides of each column, and those of the picture.
PLACES = {
    "right": ([(100, 1300)], (860, 1300)),
    "left": ([(100, 1300)], (100, 540)),
    "between two columns": ([(100, 820), (880, 1600)], (600, 1100)),
    "in the first of two": ([(100, 820), (880, 1600)], (100, 400)),
    "in the last of two": ([(100, 820), (880, 1600)], (1300, 1600)),
}


def draw(dice, columns, sides, caption):
    """Gives the sheet, and its prose."""
    sheet = Sheet(columns[-1][1] + 100, 1400, dice.choice(FAMILIES)[0])
    pitch = dice.uniform(1.25, 1.5) * SIZE
    top = 100 + dice.choice([0, 3, 5, 8]) * pitch + dice.uniform(4, 20)
    size = (sides[1] - sides[0], dice.randint(260, 420))
    noise = np.random.default_rng(0).integers(0, 110, (12, 12), "u1")
    sheet.image.paste(Image.fromarray(noise).resize(size), (sides[0], round(top)))
    bottom = top + size[1] + 15 + 32 * len(caption)
    words = [word for _ in range(60) for word in paragraph(dice)]
    for column in columns:
        for y in 100 + pitch * np.arange(ROWS):
            left, right = column
            if top - pitch < y < bottom and sides[0] < right and sides[1] > left:
                left, right = (left, sides[0] - 30) if sides[0] > left else (sides[1] + 30, right)
            line = sheet.wrap(words[:40], right - left, SIZE)[0]
            del words[: len(line.split())]
            sheet.write(line, left, y, SIZE)
    prose = " ".join(sheet.lines)
    x, anchor = dice.choice([(sum(sides) / 2, "ma"), (sides[0], "la")])
    for row, line in enumerate(caption):
        sheet.write(line, x, top + size[1] + 12 + 32 * row, 22, anchor)
    sheet.lean(dice.choice([0, dice.uniform(-2, 2)]))
    return sheet, prose


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("seed", range(4))
def test_in_markdown(ocr, tmp_path, place, seed):
    caption = CAPTION[: seed % (len(CAPTION) + 1)]
    sheet, prose = draw(random.Random(f"{place} {seed}"), *PLACES[place], caption)
    sheet.image.save(page := tmp_path / "page.png")
    markdown = ocr(page, "--format=markdown").stdout
    assert "  \n" not in markdown
    blocks = markdown.strip().split("\n\n")
    figure = blocks.index("<!-- figure -->")
    inset = ["<!-- figure -->", " ".join(caption)] if caption else ["<!-- figure -->"]
    assert blocks[figure : figure + len(inset)] == inset
    del blocks[figure : figure + len(inset)]
    # Only a small letter shows that a column goes on with the paragraph before.
    assert len(blocks) <= len(PLACES[place][0])
    assert not any(block[0].islower() for block in blocks)
    assert error_rate(" ".join(blocks), prose) < 0.005
