"""Skiff decodes images as Pillow does."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

from harness.engine import EngineError
from harness.ocr_models import MODELS, read

RAMP = np.add.outer(np.arange(23) * 3, np.arange(37) * 4)
COLOURS = Image.fromarray(np.dstack([RAMP, 255 - RAMP, RAMP[::-1]]).astype(np.uint8))
WITH_ALPHA = Image.fromarray(np.dstack([np.array(COLOURS), RAMP[:, ::-1].astype(np.uint8)]))


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def turned(format, orientation, endian):
    exif = Image.Exif()
    exif.endian = endian
    exif[0x10F], exif[0x112] = "A maker", orientation
    return encoded(COLOURS, format, exif=exif)


def bitmap(bits, coding, height, table, rows):
    """Of the kinds that Pillow reads and does not write. It is four pixels wide."""
    header = struct.pack("<IiiHHI12xI4x", 40, 4, height, 1, bits, coding, 16 * (bits <= 8))
    return b"BM" + struct.pack("<8xI", 54 + len(table)) + header + table + rows


PALETTE = bytes(range(0, 256, 4))
FILES = {
    **{f"{mode}.jpg": encoded(COLOURS.convert(mode), "JPEG") for mode in ("RGB", "L", "CMYK")},
    "no_end.jpg": encoded(COLOURS, "JPEG")[:-2],
    "progressive.jpg": encoded(COLOURS, "JPEG", progressive=True),
    **{f"turn{n}.jpg": turned("JPEG", n, "<>"[n % 2]) for n in range(1, 9)},
    "turn6.png": turned("PNG", 6, ">"),
    **{f"{mode}.png": encoded(COLOURS.convert(mode), "PNG") for mode in ("RGB", "L", "P", "1")},
    **{f"{mode}.png": encoded(WITH_ALPHA.convert(mode), "PNG") for mode in ("RGBA", "LA")},
    "transparent_palette.png": encoded(WITH_ALPHA.quantize(16), "PNG", bits=4),
    "sixteen.png": encoded(Image.fromarray((RAMP * 257).astype(np.uint16)), "PNG"),
    **{f"{mode}.bmp": encoded(COLOURS.convert(mode), "BMP") for mode in ("RGB", "L", "P", "1")},
    "32.bmp": encoded(WITH_ALPHA, "BMP"),
    "top_down.bmp": bitmap(4, 0, -2, PALETTE, b"\x12\x34\0\0\xab\xcd\0\0"),
    "565.bmp": bitmap(16, 3, 1, struct.pack("<3I", 0xF800, 0x7E0, 0x1F), bytes(range(7, 255, 31))),
    "runs8.bmp": bitmap(8, 1, 2, PALETTE, b"\4\7\0\0\0\3\1\2\3\0\1\5\0\1"),
    "runs4.bmp": bitmap(4, 2, 2, PALETTE, b"\4\x7a\0\0\0\4\x12\x34\0\1"),
}


@pytest.fixture(scope="module")
def decoded(tmp_path_factory):
    """With no lines to outline, the drawing is the image."""
    images, drawings = tmp_path_factory.mktemp("images"), tmp_path_factory.mktemp("drawings")
    for name, contents in FILES.items():
        (images / name).write_bytes(contents)
    read([images], *MODELS, "--pixel-threshold=1", f"--draw={drawings}")
    return drawings


@pytest.mark.parametrize("name", FILES)
def test_pixels_are_pillows(name, decoded):
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(FILES[name.replace("no_end", "RGB")])))
    if image.mode == "I;16":
        image = Image.fromarray((np.array(image) // 257).astype(np.uint8))
    white = Image.new("RGBA", image.size, "white")
    wanted = np.array(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"), int)
    got = np.array(Image.open(decoded / f"{name}.png"), int)
    assert got.shape == wanted.shape
    assert np.abs(got - wanted).max() <= 1


@pytest.mark.parametrize("name", ["RGB.jpg", "progressive.jpg", "RGB.png", "RGB.bmp", "runs8.bmp"])
def test_a_file_that_lacks_pixels_is_refused(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name][:-25])
    with pytest.raises(EngineError, match="cut short"):
        read([tmp_path / name], *MODELS)
