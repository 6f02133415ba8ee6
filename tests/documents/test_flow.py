"""Which pieces of text Markdown joins into a paragraph, and which it keeps apart."""

from itertools import cycle, islice

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

PROSE = "the harbour was built over many years by people who wanted a safe place for their boats"
FIGURE = "<!-- figure -->"
TABLE = "| Port | Boats |\n| --- | --- |\n| North | 12 |\n| South | 31 |"


class Paper:
    """Distances are in points, from the top left. Each method gives the Markdown that it wrote."""

    def __init__(self, path):
        self.path, self.canvas, self.y = path, Canvas(str(path), (612, 792)), 80

    def line(self, text, x, y, size=10, face="Helvetica"):
        self.canvas.setFont(face, size)
        self.canvas.drawString(x, 792 - y, text)
        return text

    def rows(self, count, x, width, start="", end="", size=10):
        text = " ".join([start, *islice(cycle(PROSE.split()), 30 * count)])
        lines = simpleSplit(text, "Helvetica", size, width)[:count]
        lines[-1] += end
        for line in lines:
            self.line(line, x, self.y, size)
            self.y += 1.3 * size
        return " ".join(lines)

    def picture(self, x, y, width, height):
        noise = Image.fromarray(np.random.default_rng(0).integers(0, 160, (24, 24), "u1"))
        self.canvas.drawImage(
            ImageReader(noise.resize((300, 300))), x, 792 - y - height, width, height
        )
        return FIGURE

    def table(self, x, y):
        self.canvas.grid([x, x + 100, x + 200], [792 - y - 18 * row for row in range(4)])
        for number, text in enumerate(["Port", "Boats", "North", "12", "South", "31"]):
            self.line(text, x + 4 + 100 * (number % 2), y + 13 + 18 * (number // 2))
        return TABLE


def a_last_line_and_a_heading_under_an_inset(paper):
    above = paper.rows(3, 72, 468, "First")
    paper.picture(72, paper.y - 6, 200, 120)
    beside = paper.rows(10, 284, 256)
    last = paper.line("until the great flood of that year.", 72, paper.y)
    heading = paper.line("Later history", 72, paper.y + 24, 14, "Helvetica-Bold")
    paper.y += 42
    return [
        f"{above} {beside} {last}",
        FIGURE,
        f"## {heading}",
        paper.rows(4, 72, 468, "Then", "."),
    ]


def two_insets_with_captions(paper):
    pieces, insets = [paper.rows(3, 72, 468, "First")], []
    for number, top in enumerate([paper.y - 4, paper.y + 115], 1):
        insets.append(paper.picture(340, top, 200, 90))
        insets.append(paper.line(f"Figure {number}: The harbour", 340, top + 102, 9))
    pieces += [paper.rows(18, 72, 256), paper.rows(3, 72, 468, end=".")]
    return [" ".join(pieces), *insets]


def an_inset_table_under_its_caption(paper):
    pieces = [paper.rows(3, 72, 468, "First")]
    inset = [paper.line("Boats by port", 340, paper.y + 3, 9), paper.table(340, paper.y + 9)]
    pieces += [paper.rows(6, 72, 256), paper.rows(3, 72, 468, end=".")]
    return [" ".join(pieces), *inset]


def a_footnote_at_the_end_of_a_column(paper):
    first = paper.rows(14, 72, 224, "First")
    paper.y += 18
    footnote = paper.rows(2, 72, 224, "See", size=8)
    paper.y = 80
    return [f"{first} {paper.rows(17, 316, 224, end='.')}", footnote]


def a_table_at_the_head_of_the_next(paper):
    first = paper.rows(16, 72, 224, "First")
    paper.y = 80
    aside = [paper.rows(2, 316, 224, "Table 1:"), paper.table(316, paper.y)]
    paper.y += 77
    return [f"{first} {paper.rows(8, 316, 224, end='.')}", *aside]


def another_paragraph_after_a_figure(paper):
    first = paper.rows(4, 72, 224, "First")
    paper.picture(72, paper.y, 224, 90)
    paper.y += 112
    second = paper.rows(5, 72, 224, "Second")
    paper.y = 80
    return [first, FIGURE, f"{second} {paper.rows(17, 316, 224, end='.')}"]


def cards_that_start_with_names(paper):
    cards = []
    for number, name in enumerate(["Android", "iPhone", "eBay"]):
        paper.y = 80
        cards.append(paper.rows(7, 50 + 180 * number, 155, name))
    return cards


def a_figure_that_is_a_whole_column_wide(paper):
    summary = paper.rows(4, 72, 468, "Summary")
    top = paper.y = paper.y + 6
    left = paper.rows(17, 72, 224, "1850 saw", ".")
    paper.picture(316, top - 7, 224, 100)
    paper.y = top + 112
    right = paper.rows(3, 316, 224, "Then", ".")
    paper.y += 10
    return [summary, left, FIGURE, right, paper.rows(4, 316, 224, "Last", ".")]


def a_raised_first_letter(paper):
    paper.line("T", 72, paper.y, 24)
    first = paper.rows(1, 86.7, 285, "hen")
    return [f"T{first} {paper.rows(3, 72, 300, 'wanted', '.')}"]


@pytest.mark.parametrize(
    "write",
    [
        a_last_line_and_a_heading_under_an_inset,
        two_insets_with_captions,
        an_inset_table_under_its_caption,
        a_footnote_at_the_end_of_a_column,
        a_table_at_the_head_of_the_next,
        another_paragraph_after_a_figure,
        cards_that_start_with_names,
        a_figure_that_is_a_whole_column_wide,
        a_raised_first_letter,
    ],
)
def test_paragraphs(ocr, tmp_path, write):
    wanted = write(paper := Paper(tmp_path / "page.pdf"))
    paper.canvas.save()
    assert ocr(paper.path, "--format=markdown").stdout.strip().split("\n\n") == wanted
