"""Seeded pages of the kinds that people have, each with its true text in reading order.

Usage: python -m harness.pages FOLDER FIRST_SEED LAST_SEED, which writes NAME.png and NAME.txt.
"""

import random
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from PIL import Image

from harness.sheet import CHINESE_FACE, FACES, Colour, Sheet, font
from harness.wording import chinese, digit, figure, paragraph, sentence, word


def draw(
    lines: Sequence[str],
    size: int = 28,
    face: str = FACES[0],
    ink: Colour = "black",
    paper: Colour = "white",
) -> Sheet:
    width = round(max(map(font(face, size).getlength, lines))) + 6 * size
    sheet = Sheet(width, (2 * len(lines) + 3) * size, face, ink, paper)
    for row, line in enumerate(lines):
        sheet.write(line, 3 * size, 2 * (row + 1) * size, size)
    return sheet


def a4(dice: random.Random, points: Sequence[int], dpi: Sequence[int]) -> tuple[Sheet, int]:
    """A blank page, and the size of its text in pixels."""
    dots = dice.choice(dpi)
    sheet = Sheet(round(8.27 * dots), round(11.69 * dots), dice.choice(FACES))
    return sheet, round(dice.choice(points) * dots / 72)


def fill(
    sheet: Sheet, dice: random.Random, x: float, y: float, width: float, rows: int, size: int
) -> float:
    """Writes paragraphs, and returns where they end."""
    while rows > 0:
        for line in sheet.wrap(paragraph(dice), width, size)[:rows]:
            sheet.write(line, x, y, size)
            y, rows = y + 1.3 * size, rows - 1
        y += 0.6 * size
    return y


def tabulate(
    sheet: Sheet, dice: random.Random, rows: list[list[str]], x: float, y: float, size: int
) -> float:
    """With all its rules, those between rows, or none. Returns where the table ends."""
    padding, pitch = size * dice.uniform(0.7, 1.6), size * dice.uniform(1.6, 2.4)
    columns = list(zip(*rows, strict=True))
    widths = [max(sheet.measure(cell, size) for cell in cells) + 2 * padding for cells in columns]
    edges, rules = list(accumulate(widths, initial=x)), dice.randrange(3)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            is_figure = column > 0 and rows[-1][column][0].isdigit()
            left = edges[column + 1] - padding if is_figure else edges[column] + padding
            sheet.write(cell, left, y + (number + 0.5) * pitch, size, "rm" if is_figure else "lm")
    bottom, pen = y + len(rows) * pitch, max(size // 20, 1)
    for number in range((len(rows) + 1) * (rules > 0)):
        sheet.pen.line([(x, y + number * pitch), (edges[-1], y + number * pitch)], "grey", pen)
    for edge in edges * (rules > 1):
        sheet.pen.line([(edge, y), (edge, bottom)], "grey", pen)
    return bottom


def note(dice: random.Random) -> Sheet:
    lines = [sentence(dice, dice.randint(1, 7)) for _ in range(dice.randint(8, 18))]
    ink, paper = dice.choice([(0, 255), (40, 235), (90, 210), (230, 30)])
    size = dice.randint(14, 34)
    sheet = draw(lines, size, dice.choice(FACES), (ink,) * 3, (paper,) * 3)
    sheet.scan(dice, size)
    return sheet


def letter(dice: random.Random, points: Sequence[int], dpi: Sequence[int], rows: int) -> Sheet:
    sheet, size = a4(dice, points, dpi)
    margin = sheet.image.width / 10
    sheet.write(f"{word(dice)} and {word(dice)}".capitalize(), margin, margin, 2 * size)
    fill(sheet, dice, margin, margin + 4 * size, 8 * margin, rows, size)
    return sheet


def prose(dice: random.Random) -> Sheet:
    sheet = letter(dice, [10, 11, 12, 14], [150, 200, 300], 12)
    sheet.scan(dice, 24)
    return sheet


def small_print(dice: random.Random) -> Sheet:
    sheet = letter(dice, [6, 7, 8], [200, 300], 16)
    sheet.scan(dice, 18)
    return sheet


def photo(dice: random.Random) -> Sheet:
    sheet = letter(dice, [10, 12], [300], 10)
    sheet.photograph(dice)
    return sheet


def columns(dice: random.Random) -> Sheet:
    """Between a heading and a closing paragraph that each span them."""
    sheet, size = a4(dice, [9, 10], [150, 200])
    margin, count = sheet.image.width / 10, dice.choice([2, 2, 3])
    gutter = size * dice.uniform(1.5, 3)
    step = (8 * margin + gutter) / count
    sheet.write(sentence(dice, 4), 5 * margin, margin, 2 * size, "ma")
    ends = [
        fill(sheet, dice, margin + step * column, margin + 4 * size, step - gutter, 9, size)
        for column in range(count)
    ]
    closing = sheet.wrap(sentence(dice, 40).split(), 8 * margin, size)[:2]
    for row, line in enumerate(closing):
        sheet.write(line, margin, max(ends) + (1 + 1.3 * row) * size, size)
    sheet.scan(dice, size)
    return sheet


def invoice(dice: random.Random) -> Sheet:
    sheet, size = a4(dice, [9, 10, 11], [150, 200, 300])
    margin = sheet.image.width / 10
    sheet.write(f"INVOICE {dice.randint(10000, 99999)}", margin, margin, 2 * size)
    for row in range(3):
        sheet.write(sentence(dice, 2), margin, margin + (4 + 1.4 * row) * size, size)
    rows = [["No", "Description", "Qty", "Price", "Amount"]]
    for number in range(1, 9):
        count, price = dice.randint(1, 9), dice.uniform(1, 300)
        rows.append(
            [str(number), sentence(dice, 2), str(count), f"{price:.2f}", f"{count * price:,.2f}"]
        )
    end = tabulate(sheet, dice, rows, margin, margin + 11 * size, size)
    sheet.write(f"Total due {figure(dice)}", 5 * margin, end + 2 * size, size)
    sheet.scan(dice, size)
    return sheet


def grid(dice: random.Random) -> Sheet:
    size = dice.randint(13, 24)
    kinds = [word, *dice.choices([word, figure, digit], k=4)]
    sheet = Sheet(46 * size, 28 * size, dice.choice(FACES))
    tabulate(sheet, dice, [[kind(dice) for kind in kinds] for _ in range(10)], size, size, size)
    sheet.scan(dice, size)
    return sheet


def form(dice: random.Random) -> Sheet:
    """Digits that stand far apart, some in frames."""
    sheet, size = a4(dice, [9, 12], [100, 200, 300])
    step, is_framed = sheet.image.width / 5, dice.random() < 0.5
    for row in range(1, 7):
        sheet.write(f"{word(dice)} {word(dice)}", step / 3, row * step, size)
        for x in (2.5 * step, 3.5 * step, 4.5 * step):
            sheet.write(str(dice.randint(1, 9)), x, row * step, size)
            frame = (x - size / 2, row * step - size / 5, x + 1.2 * size, row * step + 1.5 * size)
            sheet.pen.rectangle(frame, outline="black", width=int(is_framed))
    return sheet


def words_apart(dice: random.Random) -> Sheet:
    lines = [sentence(dice, 4).replace(" ", " " * dice.randint(1, 2)) for _ in range(8)]
    return draw(lines, dice.randint(12, 60), dice.choice(FACES))


def screenshot(dice: random.Random) -> Sheet:
    """A large heading, and small text in panels that lie far apart."""
    width, height = dice.choice([(1920, 1080), (2560, 1440), (3840, 2160)])
    ink, paper, panel = dice.choice([("#222", "#eef", "white"), ("#ccc", "#181818", "#2b2d30")])
    sheet, size = Sheet(width, height, dice.choice(FACES), ink, paper), dice.randint(12, 16)
    sheet.write(sentence(dice, 2), 40, 30, dice.choice([24, 48, 96]))
    for top in (180, height // 2 + 80):
        left = dice.randint(40, width - 700)
        sheet.pen.rectangle((left - 20, top - 20, left + 660, top + 14 * size + 20), panel, "grey")
        for row in range(8):
            sheet.write(sentence(dice, dice.randint(2, 6)), left, top + 1.6 * row * size, size)
    return sheet


def poster(dice: random.Random) -> Sheet:
    """Letters as tall as a tenth of the page, and fine print."""
    sheet = Sheet(2400, 3200, dice.choice(FACES), "#102040", "#f5e8c8")
    for top, size, length in [(200, 320, 0), (800, 120, 2), (1200, 60, 5), (3000, 18, 10)]:
        text = sentence(dice, length) if length else word(dice).capitalize()
        sheet.write(text, 1200, top, size, "ma")
    return sheet


def logo(dice: random.Random) -> Sheet:
    """Light or dark text on nothing, beside a coloured mark."""
    lines, size = [sentence(dice, 3) for _ in range(3)], dice.randint(20, 40)
    ink = dice.choice(["white", "white", "#ffe", "black"])
    sheet = draw(lines, size, dice.choice(FACES), ink, "#0000")
    mark = dice.choice(["red", "navy", "gold", "#222"])
    sheet.pen.rectangle((0, 0, 1.5 * size, sheet.image.height), mark)
    return sheet


def chinese_prose(dice: random.Random) -> Sheet:
    size = dice.randint(16, 40)
    lines = [chinese(dice, dice.randint(3, 12)) for _ in range(8)]
    sheet = draw(lines, size, CHINESE_FACE)
    sheet.scan(dice, size)
    return sheet


def vertical(dice: random.Random) -> Sheet:
    """Columns of Chinese, from the right, that lean."""
    size, count = dice.randint(24, 44), dice.randint(1, 4)
    sheet = Sheet((2 * count + 3) * size, 30 * size, CHINESE_FACE)
    texts = [chinese(dice, dice.randint(7, 12)) for _ in range(count)]
    for column, text in enumerate(texts):
        for row, character in enumerate(text):
            sheet.write(character, 2 * (count - column) * size, (1 + 1.1 * row) * size, size)
    sheet.lines = texts
    sheet.lean(dice.choice([-1, 1]) * dice.uniform(2, 5))
    return sheet


def turned(dice: random.Random) -> Sheet:
    sheet = dice.choice([note, prose, invoice, grid, columns, chinese_prose])(dice)
    turns = [Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_270]
    sheet.image = sheet.image.transpose(dice.choice(turns))
    return sheet


type Kind = Callable[[random.Random], Sheet]

KINDS: list[Kind] = [
    note,
    prose,
    small_print,
    photo,
    columns,
    invoice,
    grid,
    form,
    words_apart,
    screenshot,
    poster,
    logo,
    chinese_prose,
    vertical,
    turned,
]


def write_pages(folder: Path, seeds: Iterable[int], kinds: Sequence[Kind] = KINDS) -> list[Path]:
    """A page of each kind for each seed, with its text beside it."""
    paths = []
    for seed in seeds:
        for kind in kinds:
            paths.append(folder / f"{kind.__name__}_{seed}.png")
            sheet = kind(random.Random(paths[-1].stem))
            sheet.image.save(paths[-1], compress_level=1)
            paths[-1].with_suffix(".txt").write_text("\n".join(sheet.lines) + "\n", "utf-8")
    return paths


if __name__ == "__main__":
    write_pages(Path(sys.argv[1]), range(int(sys.argv[2]), int(sys.argv[3]) + 1))
