"""Seeded pages of mixed layouts, each with its true text, blocks and tables.

Usage: python -m harness.layouts FOLDER FIRST_SEED LAST_SEED, which writes page_SEED.png.
"""

import random
import sys
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from harness.sheet import Sheet
from harness.wording import digit, figure, paragraph, sentence, word

# Regular, and bold.
FAMILIES = [
    ("DejaVuSans", "DejaVuSans-Bold"),
    ("DejaVuSerif", "DejaVuSerif-Bold"),
    ("STIXGeneral", "STIXGeneralBol"),
    ("OpenSans-Regular", "OpenSans-Bold"),
    ("Ubuntu-R", "Ubuntu-B"),
]
RULINGS = ["grid", "grid", "columns", "rows", "book", "shaded", "none"]

# Its text, and how many rows and columns it spans.
type Cell = tuple[str, int, int]
type Table = list[list[Cell]]


@dataclass
class Page:
    path: Path
    text: str = ""
    kinds: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


class Typesetter:
    def __init__(self, page: Page, dice: random.Random) -> None:
        self.page, self.dice = page, dice
        self.dots = dice.choice([150, 200, 200, 300])
        self.regular, self.bold = dice.choice(FAMILIES)
        self.sheet = Sheet(round(8.27 * self.dots), round(11.69 * self.dots), self.regular)
        self.size = round(dice.choice([9, 10, 11]) * self.dots / 72)
        self.pitch = self.size * dice.uniform(1.2, 1.5)
        self.is_indented = dice.random() < 0.3

    def heading(self, x: float, y: float, scale: float) -> float:
        self.sheet.face = self.bold
        text = f"{word(self.dice)} and {word(self.dice)}".capitalize()
        self.sheet.write(text, x, y, round(scale * self.size))
        self.sheet.face = self.regular
        self.page.kinds.append("title")
        return y + scale * self.pitch + 0.5 * self.size

    def prose(self, x: float, y: float, width: float) -> float:
        words = paragraph(self.dice) + paragraph(self.dice)
        indent = 2 * self.size * self.is_indented
        first = self.sheet.wrap(words, width - indent, self.size)[0]
        self.sheet.write(first, x + indent, y, self.size)
        rest = words[len(first.split()) :]
        for line in self.sheet.wrap(rest, width, self.size) if rest else []:
            y += self.pitch
            self.sheet.write(line, x, y, self.size)
        self.page.kinds.append("paragraph")
        return y + self.pitch + 0.8 * self.size * (not self.is_indented)

    def items(self, x: float, y: float, width: float) -> float:
        is_numbered, indent = self.dice.random() < 0.5, 1.6 * self.size
        y += 0.5 * self.size
        for number in range(1, self.dice.randint(4, 6)):
            self.sheet.write(f"{number}." if is_numbered else "•", x, y, self.size)
            words = sentence(self.dice, self.dice.randint(3, 12)).split()
            for line in self.sheet.wrap(words, width - indent, self.size):
                self.sheet.write(line, x + indent, y, self.size)
                y += self.pitch
        self.page.kinds.append("list")
        return y + self.size

    def chart(self, x: float, y: float, width: float) -> float:
        bottom, bars = y + 9 * self.size, self.dice.randint(4, 7)
        step = min(width, 24 * self.size) / bars
        for bar in range(bars):
            top = bottom - self.dice.uniform(3, 8) * self.size
            left = x + (bar + 0.2) * step
            self.sheet.pen.rectangle((left, top, left + 0.6 * step, bottom), "#3a6ea5")
        self.sheet.pen.line([(x, y), (x, bottom), (x + bars * step, bottom)], "black", 2)
        self.page.kinds.append("figure")
        return bottom + 1.5 * self.size

    def cells(self, columns: int) -> list[list[list[str]]]:
        """The lines of each cell. Some are empty, and some wrap."""
        dice = self.dice
        kinds = dice.choices([word, figure, figure, digit], k=columns - 1)
        rows = [[[word(dice).capitalize()] for _ in range(columns)]]
        wraps = dice.random() < 0.3
        for _ in range(dice.randint(3, 7)):
            name = [f"{word(dice).capitalize()} {word(dice)}"]
            name += [f"and {word(dice)}"] * (wraps and dice.random() < 0.3)
            rest = [[kind(dice)] for kind in kinds]
            if columns > 3 and dice.random() < 0.15:
                rest[dice.randrange(len(rest))] = []
            rows.append([name, *rest])
        return rows

    def table(self, x: float, y: float, width: float) -> float:
        dice, sheet, size = self.dice, self.sheet, self.size
        rows = self.cells(min(dice.randint(3, 6), int(width / size / 8)))
        padding, ruling = size * dice.uniform(0.8, 1.4), dice.choice(RULINGS)
        widths = [
            max(sheet.measure(line, size) for cell in cells for line in cell) + 2 * padding
            for cells in zip(*rows, strict=True)
        ]
        stretch = dice.choice([1, width / sum(widths)]) if sum(widths) < width else 1
        edges = list(accumulate((one * stretch for one in widths), initial=x))
        truth: Table = [[(" ".join(cell), 1, 1) for cell in row] for row in rows]
        is_right = [
            any(row[i] and row[i][0][0].isdigit() for row in rows) for i in range(len(widths))
        ]
        top = y = y + size
        air, pen = size * dice.uniform(0.5, 1), max(size // 20, 1)
        if ruling == "grid" and dice.random() < 0.4:
            caption = f"{word(dice)} {word(dice)}".capitalize()
            sheet.pen.rectangle((x, y, edges[-1], y + self.pitch + air), None, "black", pen)
            sheet.write(caption, (x + edges[-1]) / 2, y + air / 2, size, "ma")
            truth.insert(0, [(caption, 1, len(widths))])
            top = y = y + self.pitch + air
        levels = [y]
        for number, row in enumerate(rows):
            levels.append(y + max(map(len, row)) * self.pitch + air)
            if ruling == "shaded" and number % 2 == 0:
                sheet.pen.rectangle(
                    (x, y, edges[-1], levels[-1]), "#ccc" if number == 0 else "#eee"
                )
            for column, cell in enumerate(row):
                left = edges[column + 1] - padding if is_right[column] else edges[column] + padding
                for line, text in enumerate(cell):
                    level = y + air / 2 + line * self.pitch
                    sheet.write(text, left, level, size, "ra" if is_right[column] else "la")
            y = levels[-1]
        few = [*levels[:2], y]
        for level in {"grid": levels, "rows": levels, "book": few, "columns": few}.get(ruling, []):
            sheet.pen.line([(x, level), (edges[-1], level)], "black", pen)
        for edge in edges * (ruling in ("grid", "columns")):
            sheet.pen.line([(edge, top), (edge, y)], "black", pen)
        self.page.kinds.append("table")
        self.page.tables.append(truth)
        return y + 1.5 * size

    def column(self, x: float, y: float, width: float, end: float) -> float:
        """Prose, with now and then something else in it."""
        if self.dice.random() < 0.4:
            y = self.heading(x, y, self.dice.choice([1, 1.3]))
        y = self.prose(x, y, width)
        while y < end:
            others = [self.items, self.chart] + [self.table] * (width > 24 * self.size)
            if self.dice.random() < 0.5:
                y = self.dice.choice(others)(x, y, width)
            y = self.prose(x, y, width)
        return y

    def set(self) -> Sheet | None:
        """Gives nothing if the text runs off the page."""
        dice, size = self.dice, self.size
        margin, height = self.sheet.image.width / 10, self.sheet.image.height
        has_margins = dice.random() < 0.6
        if has_margins:
            self.sheet.write(sentence(dice, 3), margin, 0.035 * height, round(0.85 * size))
            self.page.kinds.append("header")
        y = self.heading(margin, 0.09 * height, 1.9)
        was_table = False
        while y < 0.45 * height:
            if was_table := not was_table and dice.random() < 0.55:
                y = self.table(margin, y, 8 * margin)
                continue
            count, gutter = dice.choice([1, 1, 2, 2, 3]), size * dice.uniform(1.6, 3)
            step = (8 * margin + gutter) / count
            end = y + (11 if count > 1 else 6) * self.pitch
            y = max(self.column(margin + i * step, y, step - gutter, end) for i in range(count))
            y = self.heading(margin, y + 3.5 * size, 1.4)
        if self.prose(margin, y, 8 * margin) > 0.95 * height:
            return None
        if has_margins:
            self.sheet.write(f"Page {dice.randint(2, 99)}", 5 * margin, 0.955 * height, size, "ma")
            self.page.kinds.append("footer")
        self.sheet.scan(dice, size)
        return self.sheet


def write_page(folder: Path, seed: int) -> Page:
    dice = random.Random(seed)
    while True:
        setter = Typesetter(page := Page(folder / f"page_{seed}.png"), dice)
        if sheet := setter.set():
            break
    sheet.image.save(page.path, compress_level=1, dpi=(setter.dots, setter.dots))
    page.text = " ".join(sheet.lines)
    return page


if __name__ == "__main__":
    for seed in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        write_page(Path(sys.argv[1]), seed)
