"""TIFF, WebP and GIF, as several programs write them."""

import io
import random
import struct
import subprocess

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from harness import pages
from harness.document_scores import text_of

TEXTS = ["Harbour 2048 north", "Invoice 731 paid", "Voyage 96 south"]
IMAGES = [pages.draw([text], 36).image for text in TEXTS]
GREYS = [np.array(image.convert("L")) for image in IMAGES]


def with_pillow(mode, **settings):
    def write(path):
        first, *rest = (image.convert(mode, dither=Image.Dither.NONE) for image in IMAGES)
        first.save(path, save_all=True, append_images=rest, **settings)

    return write


def with_tifffile(convert=lambda grey: grey, file=None, **settings):
    def write(path):
        with tifffile.TiffWriter(path, **(file or {})) as writer:
            for grey in GREYS:
                writer.write(convert(grey), **settings)
                writer.write(grey[::4, ::4], subfiletype=1)

    return write


def with_java(compression):
    def write(path):
        pngs = [path.with_name(f"{number}.png") for number in range(len(IMAGES))]
        for image, png in zip(IMAGES, pngs, strict=True):
            image.convert("1" if "CCITT" in compression else "RGB", dither=Image.Dither.NONE).save(
                png
            )
        subprocess.run(
            ["java", "tests/documents/WriteTiff.java", compression, path, *pngs], check=True
        )

    return write


def coloured(grey):
    return np.dstack([grey] * 3)


WRITERS = {
    "pillow group 3": with_pillow("1", compression="group3"),
    "pillow group 4": with_pillow("1", compression="group4"),
    "pillow lzw": with_pillow("RGB", compression="tiff_lzw"),
    "pillow jpeg": with_pillow("YCbCr", compression="jpeg"),
    "pillow palette": with_pillow("P", compression="packbits"),
    "pillow cmyk": with_pillow("CMYK", compression="tiff_adobe_deflate"),
    "tifffile tiles": with_tifffile(tile=(64, 64), compression="zlib", predictor=True),
    "tifffile jpeg tiles": with_tifffile(coloured, tile=(64, 64), compression="jpeg"),
    "tifffile planes": with_tifffile(
        lambda grey: np.stack([grey] * 3), photometric="rgb", planarconfig="separate"
    ),
    "tifffile big 16": with_tifffile(
        lambda grey: grey * np.uint16(257), {"bigtiff": True, "byteorder": ">"}
    ),
    "tifffile white is zero": with_tifffile(lambda grey: 255 - grey, photometric="miniswhite"),
    "tifffile white on nothing": with_tifffile(
        lambda grey: np.dstack([coloured(grey | 255), 255 - grey]),
        photometric="rgb",
        extrasamples=["unassalpha"],
    ),
    "opencv": lambda path: cv2.imwritemulti(str(path), GREYS),
    "java group 4": with_java("CCITT T.6"),
    "java jpeg": with_java("JPEG"),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_every_page_of_a_tiff_is_read(read, tmp_path, writer):
    WRITERS[writer](path := tmp_path / "pages.tif")
    records = read(path)
    assert list(map(text_of, records)) == TEXTS
    assert [(one["page"], one["width"]) for one in records] == [
        (i + 1, IMAGES[i].width) for i in range(3)
    ]


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("tile", [None, (32, 32)])
def test_a_tiff_is_turned_as_it_says(read, tmp_path, orientation, tile):
    grey = GREYS[0]
    stored = [
        grey[:, ::-1],
        grey[::-1, ::-1],
        grey[::-1],
        grey.T,
        grey.T[::-1],
        grey.T[::-1, ::-1],
        grey.T[:, ::-1],
    ]
    tifffile.imwrite(
        path := tmp_path / "page.tif",
        stored[orientation - 2],
        tile=tile,
        extratags=[(274, "H", 1, orientation)],
    )
    (record,) = read(path)
    assert (text_of(record), record["rotation"]) == (TEXTS[0], 0)


def test_the_pixels_of_a_fax_are_made_square(read, tmp_path):
    image = IMAGES[0]
    squashed = image.resize((image.width, round(image.height * 98 / 204)), Image.Resampling.BOX)
    squashed.convert("1", dither=Image.Dither.NONE).save(
        path := tmp_path / "fax.tif", compression="group3", dpi=(204, 98)
    )
    (record,) = read(path)
    assert text_of(record) == TEXTS[0] and record["height"] == pytest.approx(image.height, abs=2)


@pytest.mark.parametrize(
    ("name", "mode", "settings"),
    [
        ("lossy.webp", "RGB", {}),
        ("lossless.webp", "RGBA", {"lossless": True}),
        ("moving.webp", "RGB", {"save_all": True, "append_images": [IMAGES[0].rotate(180)]}),
        ("plain.gif", "P", {"interlace": False}),
        ("interlaced.gif", "P", {"interlace": True, "transparency": 225}),
        ("moving.gif", "P", {"save_all": True, "append_images": [IMAGES[0].rotate(180)]}),
    ],
)
def test_webp_and_gif(read, tmp_path, name, mode, settings):
    IMAGES[0].convert(mode, dither=Image.Dither.NONE).save(path := tmp_path / name, **settings)
    assert [(text_of(one), one["rotation"]) for one in read(path)] == [(TEXTS[0], 0)]


def test_a_webp_is_turned_as_its_exif_says(read, tmp_path):
    (exif := Image.Exif())[274] = 6
    IMAGES[0].transpose(Image.Transpose.ROTATE_90).save(path := tmp_path / "a.webp", exif=exif)
    assert [(text_of(one), one["rotation"]) for one in read(path)] == [(TEXTS[0], 0)]


@pytest.mark.parametrize(
    "writer", ["pillow group 4", "pillow lzw", "pillow jpeg", "tifffile tiles"]
)
def test_a_cut_tiff_loses_no_page_in_silence(read, tmp_path, writer):
    WRITERS[writer](whole := tmp_path / "whole.tif")
    data = whole.read_bytes()
    paths = [tmp_path / f"{tenths}.tif" for tenths in range(1, 10)]
    for tenths, path in enumerate(paths, 1):
        path.write_bytes(data[: len(data) * tenths // 10])
    records = read(*paths, status=1)
    for path in paths:
        own = [one for one in records if one["image"] == str(path)]
        assert all("error" in one or text_of(one) == TEXTS[one["page"] - 1] for one in own)
        assert len(own) >= 3 or "cut short" in own[-1]["error"]


@pytest.mark.parametrize("writer", ["pillow group 4", "pillow lzw", "tifffile tiles"])
def test_a_bad_page_is_named_and_the_rest_are_read(ocr, tmp_path, writer):
    WRITERS[writer](path := tmp_path / "pages.tif")
    with tifffile.TiffFile(path) as file:
        page = [one for one in file.pages if not one.is_reduced][1]
        size, start = max(zip(page.databytecounts, page.dataoffsets, strict=True))
    data = bytearray(path.read_bytes())
    data[start + size // 3 : start + size] = bytes(size - size // 3)
    path.write_bytes(data)
    result = ocr(path, status=1)
    assert result.stdout == f"{TEXTS[0]}\n\n{TEXTS[2]}\n"
    assert "pages.tif', page 2: the TIFF is damaged" in result.stderr


def test_damaged_files_never_end_the_command(read, tmp_path):
    dice, tiny, paths = random.Random(0), IMAGES[0].resize((48, 16)), []
    kinds = [
        ("TIFF", "1", "group4"),
        ("TIFF", "L", "tiff_lzw"),
        ("TIFF", "RGB", "jpeg"),
        ("WEBP", "RGB", ""),
        ("GIF", "P", ""),
    ]
    for kind, mode, compression in kinds * 30:
        tiny.convert(mode).save(file := io.BytesIO(), kind, compression=compression)
        data = bytearray(file.getvalue())
        for _ in range(dice.randint(1, 4)):
            data[dice.randrange(4, len(data))] = dice.randrange(256)
        paths.append(tmp_path / f"{len(paths)}.bin")
        paths[-1].write_bytes(data)
    assert {one["image"] for one in read(*paths, status=1)} == set(map(str, paths))


def tiff_of_tags(count, side):
    tags = [(256, 4, side), (257, 4, side), (262, 3, 1), (273, 4, 8), (279, 4, 1)]
    entries = struct.pack("<H", len(tags)) + b"".join(
        struct.pack("<HHII", tag, kind, 1, n) for tag, kind, n in tags
    )
    nexts = [*(8 + (len(entries) + 4) * i for i in range(1, count)), 0]
    return b"II*\0\x08\0\0\0" + b"".join(entries + struct.pack("<I", offset) for offset in nexts)


@pytest.mark.parametrize(
    ("count", "side", "limit"), [(100_001, 1, "100000 pages"), (1, 20_000, "128 million")]
)
def test_the_limits_are_stated(ocr, tmp_path, count, side, limit):
    (path := tmp_path / "large.tif").write_bytes(tiff_of_tags(count, side))
    assert limit in ocr(path, status=1).stderr


def test_pages_can_be_chosen(ocr, tmp_path):
    WRITERS["pillow group 4"](path := tmp_path / "pages.tif")
    assert ocr(path, "--pages", "3, 1-1,3-9").stdout == f"{TEXTS[2]}\n\n{TEXTS[0]}\n"
    assert "has no page 4; its pages are 1 to 3" in ocr(path, "--pages", "4-", status=1).stderr
    for wrong in ["0", "3-1", "a", "1,,2", "-2"]:
        assert "is no page or range" in ocr(path, f"--pages={wrong}", status=2).stderr
