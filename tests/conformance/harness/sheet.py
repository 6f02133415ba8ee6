"""A sheet to write on, which remembers its text, and what a scanner or a camera does to it."""

import io
import os
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FACES = [
    "DejaVuSans",
    "DejaVuSans-Bold",
    "DejaVuSerif",
    "DejaVuSansMono",
    "STIXGeneral",
    "OpenSans-Regular",
    "OpenSans-Italic",
    "SourceCodePro-Regular",
    "Ubuntu-R",
]
CHINESE_FACE = "NotoSansCJKsc-VF"

type Colour = str | tuple[int, ...]


@cache
def font(face: str, size: int) -> ImageFont.FreeTypeFont:
    path = Path(matplotlib.get_data_path(), f"fonts/ttf/{face}.ttf")
    if not path.exists():
        path = Path(os.environ["SKIFF_FONTS"], path.name)
    loaded = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    if face == CHINESE_FACE:
        loaded.set_variation_by_name("Regular")
    return loaded


class Sheet:
    """`lines` is the true text, so whoever writes must do so in reading order."""

    def __init__(
        self, width: int, height: int, face: str, ink: Colour = "black", paper: Colour = "white"
    ) -> None:
        self.image = Image.new("RGBA" if paper == "#0000" else "RGB", (width, height), paper)
        self.pen = ImageDraw.Draw(self.image)
        self.face, self.ink, self.paper = face, ink, paper
        self.lines: list[str] = []

    def measure(self, text: str, size: int) -> float:
        return float(font(self.face, size).getlength(text))

    def write(self, text: str, x: float, y: float, size: int, anchor: str = "la") -> None:
        self.pen.text((x, y), text, self.ink, font(self.face, size), anchor)
        self.lines.append(text)

    def wrap(self, words: Sequence[str], width: float, size: int, space: str = " ") -> list[str]:
        lines = [words[0]]
        for word in words[1:]:
            if self.measure(lines[-1] + space + word, size) <= width:
                lines[-1] += space + word
            else:
                lines.append(word)
        return lines

    def lean(self, degrees: float) -> None:
        self.image = self.image.rotate(
            degrees, Image.Resampling.BICUBIC, True, None, None, self.paper
        )

    def scan(self, dice: random.Random, size: int) -> None:
        """Adds any of skew, blur, noise and compression. Text of `size` stays legible."""
        if dice.random() < 0.5:
            self.lean(dice.uniform(-3, 3))
        if dice.random() < 0.4:
            self.image = self.image.filter(
                ImageFilter.GaussianBlur(size * dice.uniform(0.01, 0.035))
            )
        if dice.random() < 0.4:
            self._add_noise(dice, dice.uniform(3, 10))
        if dice.random() < 0.4:
            file = io.BytesIO()
            self.image.save(file, "JPEG", quality=dice.randint(50, 90))
            self.image = Image.open(file)

    def photograph(self, dice: random.Random) -> None:
        """On a dark desk, from a little to one side, in uneven light."""
        width, height = self.image.size
        outside = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
        corners = [
            (0.5 + side * dice.uniform(0.53, 0.58)) * length
            for corner in outside
            for side, length in zip(corner, (width, height), strict=True)
        ]
        self.image = self.image.transform(
            (width, height), Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, 1, "#504a42"
        ).filter(ImageFilter.GaussianBlur(1))
        light = np.linspace(dice.uniform(0.6, 0.95), dice.uniform(0.6, 0.95), width, dtype="f4")
        self.image = Image.fromarray((np.array(self.image) * light[:, None]).astype(np.uint8))
        self._add_noise(dice, 4)

    def _add_noise(self, dice: random.Random, deviation: float) -> None:
        shape = (self.image.height, self.image.width, 1)
        noise = np.random.default_rng(dice.getrandbits(32)).standard_normal(shape, np.float32)
        levels = np.array(self.image) + deviation * noise
        self.image = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
