"""A line that overflows its column stays in it, and one that spans columns stays whole."""

import random

import pytest
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from harness.document_scores import character_errors, text_of
from harness.sheet import Sheet
from harness.wording import paragraph

FACE, SIZE, PITCH, GUTTER = "Helvetica", 10, 13, 18
BOTH_WAYS = pytest.mark.parametrize("flags", [[], ["--no-own-text"]], ids=["own text", "OCR"])


def rows_of(dice, width, count):
    words = [word for _ in range(count + 1) for word in paragraph(dice)]
    return simpleSplit(" ".join(words), FACE, SIZE, width)[:count]


def write(canvas, rows, x, y, reaches=()):
    """`reaches` has the width to which some rows are stretched, by their number."""
    for number, row in enumerate(rows):
        text = canvas.beginText(x, y - PITCH * number)
        text.setFont(FACE, SIZE)
        spare = reaches[number] - stringWidth(row, FACE, SIZE) if number in reaches else 0
        text.setCharSpace(spare / (len(row) - 1))
        text.textOut(row)
        canvas.drawText(text)
    return rows


@BOTH_WAYS
@pytest.mark.parametrize("columns", [2, 3])
def test_a_line_that_nearly_touches_the_next_column(read, tmp_path, columns, flags):
    dice, step = random.Random(columns), (500 + GUTTER) / columns
    canvas, truths = Canvas(str(path := tmp_path / "columns.pdf"), (612, 300)), []
    for row, gap in [(2, 3), (6, 4), (11, 6)]:
        rows = []
        for column in range(columns):
            own, reaches = rows_of(dice, step - GUTTER, 14), {}
            if column == columns - 2:
                own[row], reaches = rows_of(dice, step - gap, 1)[0], {row: step - gap}
            rows += write(canvas, own, 56 + column * step, 250, reaches)
        canvas.showPage()
        truths.append(" ".join(rows))
    canvas.save()
    for record, truth in zip(read(path, *flags), truths, strict=True):
        assert character_errors(text_of(record), truth)[0] <= 3, record["page"]


@BOTH_WAYS
def test_a_line_between_two_sets_of_columns(read, tmp_path, flags):
    dice = random.Random(0)
    canvas, truths = Canvas(str(path := tmp_path / "columns.pdf"), (612, 300)), []
    for width in [300, 360, 420, 500]:
        rows = [row for x in (56, 315) for row in write(canvas, rows_of(dice, 241, 6), x, 250)]
        rows += write(canvas, rows_of(dice, width, 1), 56, 165)
        rows += [row for x in (56, 315) for row in write(canvas, rows_of(dice, 241, 6), x, 145)]
        canvas.showPage()
        truths.append(" ".join(rows))
    canvas.save()
    for record, truth in zip(read(path, *flags), truths, strict=True):
        assert character_errors(text_of(record), truth)[0] <= 3, record["page"]


def scan_with_address(row, gap, lower):
    """The address ends `gap` pixels before the second column, which is `lower` pixels down."""
    dice, size, width, step = random.Random(row), 28, 670, 720
    sheet = Sheet(1700, 620, "OpenSans-Regular")
    for column in range(2):
        words = [word for _ in range(12) for word in paragraph(dice)]
        for number, text in enumerate(sheet.wrap(words, width, size)[:12]):
            x, y = 150 + column * step, 80 + 37 * number + lower * column
            if (column, number) == (0, row):
                text = "see our www.example.org/harbour/reports/summary"
                x += step - gap - sheet.measure(text, size)
            sheet.write(text, x, y, size)
    sheet.scan(dice, size)
    return sheet


@pytest.mark.parametrize("lower", [0, 11, 17])
def test_an_address_that_touches_the_next_column_of_a_scan(read, tmp_path, lower):
    sheets = [scan_with_address(row, gap, lower) for row, gap in [(0, 0), (4, 5), (7, 0), (11, 3)]]
    paths = [tmp_path / f"{number}.png" for number in range(len(sheets))]
    for sheet, path in zip(sheets, paths, strict=True):
        sheet.image.save(path)
    for record, sheet in zip(read(*paths), sheets, strict=True):
        assert character_errors(text_of(record), " ".join(sheet.lines))[0] <= 2, record["image"]
