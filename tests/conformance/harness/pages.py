"""Seeded pages of text, in the fonts that come with Matplotlib."""

import random
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")
FACES = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral"]
WORDS = """
account address after amount anchor balance before between boat cargo coffee customer date
delivery engine evening freight from harbour invoice island journey keel market morning north number
order paid payment quantity receipt river rope sail shipping station street table thank the ticket
total under voyage water weight window with you"""


def draw(
    lines: Sequence[str], size: int = 28, face: str = FACES[0], ink: int = 0, paper: int = 255
) -> Image.Image:
    font = ImageFont.truetype(FONTS / f"{face}.ttf", size)
    width = round(max(map(font.getlength, lines))) + 6 * size
    page = Image.new("RGB", (width, (2 * len(lines) + 3) * size), (paper,) * 3)
    for row, line in enumerate(lines):
        ImageDraw.Draw(page).text((3 * size, 2 * (row + 1) * size), line, (ink,) * 3, font)
    return page


def sentence(dice: random.Random, length: int) -> str:
    words = dice.choices(WORDS.split(), k=length)
    words.insert(dice.randint(1, length), f"{dice.uniform(1, 999):.2f}")
    return " ".join(words).capitalize()


def write_pages(folder: Path, count: int) -> list[Path]:
    """Some are skewed, blurred, light on dark, or JPEGs of poor quality."""
    paths = []
    for number in range(count):
        dice = random.Random(number)
        lines = [sentence(dice, dice.randint(1, 7)) for _ in range(dice.randint(8, 18))]
        ink, paper = dice.choice([(0, 255), (40, 235), (90, 210), (230, 30)])
        page = draw(lines, dice.randint(14, 34), dice.choice(FACES), ink, paper)
        angle = dice.choice([0, dice.uniform(-6, 6)])
        page = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=(paper,) * 3)
        paths.append(folder / f"{number:02}.{dice.choice(['png', 'jpg'])}")
        page = page.filter(ImageFilter.GaussianBlur(dice.choice([0, 0, 0.8])))
        page.save(paths[-1], quality=dice.randint(40, 90))
    return paths
