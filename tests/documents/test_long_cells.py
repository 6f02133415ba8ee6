"""Tables whose cells are sentences, and so look like columns of prose."""

import random

import pytest

from harness.document_scores import character_errors, table_scores, tables_of, text_of
from harness.sheet import Sheet
from harness.wording import sentence, word

SIZE, PITCH, GUTTER = 24, 32, 50


def draw(dice, widths, air, is_ruled=False, is_centred=False):
    """The sheet, and its table. A narrow column has labels."""
    sheet, table, y = Sheet(1500, 1100, "OpenSans-Regular"), [], 80
    for row in range(6):
        texts = [
            sentence(dice, dice.randint(4, width // 26))
            if row > 0 and width > 200
            else word(dice).capitalize()
            for width in widths
        ]
        cells = [sheet.wrap(a.split(), b, SIZE) for a, b in zip(texts, widths, strict=True)]
        x, tallest = 80, max(map(len, cells))
        for lines, width in zip(cells, widths, strict=True):
            for number, line in enumerate(lines):
                level = number + is_centred * (tallest - len(lines)) / 2
                sheet.write(line, x, y + level * PITCH, SIZE)
            x += width + GUTTER
        y += tallest * PITCH + air
        if is_ruled:
            sheet.pen.line([(80, y - air / 2), (x - GUTTER, y - air / 2)], "black")
        table.append([(text, 1, 1) for text in texts])
    sheet.scan(dice, SIZE)
    return sheet, table


@pytest.mark.parametrize(
    "style",
    [
        pytest.param({"air": 0}, id="tight"),
        pytest.param({"air": 24}, id="spaced"),
        pytest.param({"air": 16, "is_ruled": True}, id="ruled"),
        pytest.param({"air": 24, "is_centred": True}, id="centred"),
    ],
)
def test_each_cell_is_whole_and_in_its_row(read, tmp_path, style):
    dice = random.Random(0)
    drawn = [draw(dice, widths, **style) for widths in [(600, 700), (410,) * 3, (160, 520, 560)]]
    paths = [tmp_path / f"{number}.png" for number in range(len(drawn))]
    for (sheet, _), path in zip(drawn, paths, strict=True):
        sheet.image.save(path)
    for record, (sheet, table) in zip(read(*paths), drawn, strict=True):
        assert character_errors(text_of(record), " ".join(sheet.lines))[0] <= 3, record["image"]
        assert min(table_scores(tables_of(record), [table])) > 0.98, record["image"]
