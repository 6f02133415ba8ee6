"""A page that is damaged or vast is named, and never read in part."""

import random
import struct
import zlib
from pathlib import Path

import faxes
import img2pdf
import pikepdf
import pytest
from pdf_files import (
    IMAGES,
    TEXTS,
    encoded,
    rewritten,
    scans_by_img2pdf,
    strip_of,
    text_by_fpdf,
)
from pikepdf import Dictionary, Name
from PIL import Image, ImageChops
from reportlab.pdfgen.canvas import Canvas

from harness import pages
from harness.document_scores import text_of

LINES = [f"Harbour {number} north" for number in range(2040, 2048)]
SHEET = pages.draw(LINES, 36).image
BITS = SHEET.convert("1", dither=Image.Dither.NONE)
LOCKS = {
    "RC4": pikepdf.Encryption(owner="other", R=3, aes=False, metadata=False),
    "AES-128": pikepdf.Encryption(owner="other", R=4),
    "AES-256": pikepdf.Encryption(owner="other", R=6),
}


def fax(data, **settings):
    settings = Dictionary(Columns=BITS.width, BlackIs1=True, **settings)
    return data, 1, {"filter": Name.CCITTFaxDecode, "decode_parms": settings}


def jbig2(bitmap, is_fax):
    """A page of one region."""
    size = struct.pack(">2I8x", *BITS.size)
    coding = b"\1" if is_fax else struct.pack(">x8b", 3, -1, -3, -1, 2, -2, -2, -2)
    segments = {48: size + bytes(3), 38: size + b"\0" + coding + bitmap}
    return b"".join(
        struct.pack(">IBxBI", number, kind, 1, len(data)) + data
        for number, (kind, data) in enumerate(segments.items())
    )


CODINGS = {
    "fax 4": lambda: fax(strip_of(BITS, "group4"), K=-1),
    "fax 4, aligned": lambda: fax(
        faxes.packed(faxes.relative_rows(BITS), aligned=True), K=-1, EncodedByteAlign=True
    ),
    "fax 3": lambda: fax(strip_of(BITS, "group3"), K=0),
    "fax 3, unmarked": lambda: fax(faxes.packed(faxes.marked_rows(BITS)), K=0),
    "fax 3, aligned": lambda: fax(strip_of(BITS, "tiff_ccitt"), K=0, EncodedByteAlign=True),
    "fax 3, filled": lambda: fax(
        strip_of(BITS, "group3", tiffinfo=faxes.FILLED), K=0, EncodedByteAlign=True
    ),
    "fax 3, marked once": lambda: fax(faxes.packed([faxes.MARK, *faxes.marked_rows(BITS)]), K=0),
    "fax 3, mixed": lambda: fax(
        strip_of(BITS, "group3", tiffinfo=faxes.MIXED), K=2, EndOfLine=True
    ),
    "fax 3, mixed and unmarked": lambda: fax(
        faxes.packed(faxes.marked_rows(BITS, tiffinfo=faxes.MIXED)), K=2
    ),
    "JBIG2": lambda: (
        jbig2(strip_of(ImageChops.invert(BITS), "group4"), True),
        1,
        {"filter": Name.JBIG2Decode},
    ),
    "JPEG 2000": lambda: (encoded(SHEET.convert("L"), "JPEG2000"), 8, {"filter": Name.JPXDecode}),
    "LZW": lambda: (strip_of(SHEET.convert("L"), "tiff_lzw"), 8, {"filter": Name.LZWDecode}),
}
HARMS = {
    "none": lambda data: data,
    "cut": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: (
        data[:200] + random.Random(0).randbytes(len(data) - 204) + data[-4:]
    ),
    "no start": lambda data: bytes(100) + data[100:],
}


def write_scans(path, all_data, bits, settings):
    pdf = pikepdf.new()
    for data in all_data:
        page = pdf.add_blank_page(page_size=SHEET.size)
        image = pdf.make_stream(b"", Subtype=Name.Image, ColorSpace=Name.DeviceGray)
        image.Width, image.Height, image.BitsPerComponent = *SHEET.size, bits
        image.write(data, **settings)
        page.Resources.XObject = Dictionary(Scan=image)
        page.Contents = pdf.make_stream(b"%d 0 0 %d 0 0 cm /Scan Do" % SHEET.size)
    pdf.save(path, compress_streams=False)
    return path


@pytest.mark.parametrize("coding", CODINGS)
def test_an_image_is_read_whole_or_not_at_all(read, tmp_path, coding):
    data, *form = CODINGS[coding]()
    path = write_scans(tmp_path / "file.pdf", [harm(data) for harm in HARMS.values()], *form)
    whole, *harmed = read(path, status=1)
    assert text_of(whole) == " ".join(LINES)
    for record in harmed:
        assert "an image on it is damaged" in record["error"]


@pytest.mark.parametrize("coding", [name for name in CODINGS if name.startswith("fax")])
def test_a_fax_shows_a_blot_that_would_pass_for_rows(read, tmp_path, coding):
    data, *form = CODINGS[coding]()
    middle = len(data) // 2
    blotted = [data[:middle] + byte * 300 + data[middle + 300 :] for byte in (b"\0", b"U", b"\xff")]
    records = read(write_scans(tmp_path / "file.pdf", blotted, *form), status=1)
    assert ["damaged" in record.get("error", "") for record in records] == [True] * 3


def test_one_with_marked_rows_may_lose_a_few_as_on_a_telephone_line(read, tmp_path):
    rows = faxes.marked_rows(BITS)
    spoilt = [
        faxes.packed(faxes.MARK + (row if y % every else "0111") for y, row in enumerate(rows))
        for every in (72, 10)
    ]
    few, many = read(write_scans(tmp_path / "file.pdf", spoilt, *fax(b"", K=0)[1:]), status=1)
    assert text_of(few) == " ".join(LINES) and "damaged" in many["error"]


@pytest.mark.parametrize("compression", ["group3", "group4"])
def test_every_run_of_a_fax_is_known(read, tmp_path, compression):
    runs = [*range(64), *range(64, 2700, 64), 5200]
    image = Image.new("1", (2 * runs[-1] + 9, 2 * len(runs)))
    for y, run in enumerate(runs):
        image.paste(1, (run, 2 * y, 2 * run, 2 * y + 1))
    # Alone in its image, a row cannot be put down to the telephone.
    parts = [image.crop((0, y, image.width, y + 4)) for y in range(0, image.height, 4)]
    pdf = pikepdf.new()
    page = pdf.add_blank_page()
    page.Resources.XObject = Dictionary()
    for number, part in enumerate(parts):
        stream = pdf.make_stream(
            b"", Subtype=Name.Image, ImageMask=True, Width=part.width, Height=4
        )
        settings = Dictionary(K=-(compression == "group4"), Columns=part.width)
        stream.write(strip_of(part, compression), filter=Name.CCITTFaxDecode, decode_parms=settings)
        page.Resources.XObject[f"/Part{number}"] = stream
        page.contents_add(b" /Part%d Do " % number)
    pdf.save(path := tmp_path / "file.pdf")
    assert "error" not in read(path)[0]


def test_a_fax_may_be_padded_but_not_vast(read, tmp_path):
    data, bits, settings = fax(faxes.packed(faxes.relative_rows(BITS)), K=-1)
    path = write_scans(
        tmp_path / "file.pdf", [data + b" " * 99, data + b"\xff" * 99], bits, settings
    )
    assert list(map(text_of, read(path))) == [" ".join(LINES)] * 2
    settings["decode_parms"].Columns = 2_000_000_000
    assert "limit" in read(write_scans(path, [data], bits, settings), status=1)[0]["error"]


def test_a_tiny_image_is_checked_too(read, tmp_path):
    def add(pdf):
        pdf.pages[1].contents_add(b" BI /W 8 /H 8 /BPC 8 /CS /G /F /Fl ID no zlib\nEI\n")
        empty = pdf.make_stream(b"", Subtype=Name.Image, ImageMask=True, Width=0, Height=0)
        pdf.pages[2].Resources.XObject = Dictionary(Empty=empty)
        pdf.pages[2].contents_add(b" /Empty Do")

    records = read(rewritten(tmp_path / "file.pdf", text_by_fpdf, add), status=1)
    assert ["damaged" in record.get("error", "") for record in records] == [False, True, False]


def test_arithmetic_coding_shows_foreign_bytes_and_zeros(read, tmp_path):
    # The decoder takes any bytes for pixels, but an encoder writes only the first kind.
    noise = random.Random(0).randbytes(60_000)
    sound = noise.replace(b"\xff", b"\x7f")
    kinds = [sound, sound[:-5000] + noise[:5000], sound[:-5000] + bytes(5000)]
    all_data = [jbig2(data, is_fax=False) for data in kinds]
    path = write_scans(tmp_path / "file.pdf", all_data, 1, {"filter": Name.JBIG2Decode})
    assert ["error" in record for record in read(path, status=1)] == [False, True, True]


@pytest.mark.parametrize("page", [0, 1])
def test_a_damaged_image_is_named_and_the_rest_are_read(read, tmp_path, page):
    def spoil(pdf):
        (image,) = pdf.pages[page].Resources.XObject.values()
        data = image.read_raw_bytes()
        damaged = data[: len(data) // 2] + (b"" if page == 0 else b"\xff" * 2000)
        image.write(damaged, filter=image.Filter, decode_parms=image.get("/DecodeParms"))

    records = read(rewritten(tmp_path / "file.pdf", scans_by_img2pdf, spoil), status=1)
    assert f"page {page + 1}: an image on it" in records.pop(page)["error"]
    assert list(map(text_of, records)) == TEXTS[:page] + TEXTS[page + 1 :]


def test_so_is_one_within_the_drawing(read, tmp_path):
    canvas = Canvas(str(path := tmp_path / "file.pdf"), pageCompression=0)
    for image in IMAGES[:2]:
        canvas.drawInlineImage(image, 50, 600, image.width / 2, image.height / 2)
        canvas.showPage()
    canvas.save()
    data = path.read_bytes()
    harm = data.rindex(b"~>") - 300
    path.write_bytes(data[:harm] + b"A" * 50 + data[harm + 50 :])
    sound, damaged = read(path, status=1)
    assert text_of(sound) == TEXTS[0] and "an image on it is damaged" in damaged["error"]


@pytest.mark.parametrize("is_text", [False, True])
def test_which_may_seem_to_end_early(read, tmp_path, is_text):
    def add(pdf):
        data = b"aaaa>EI\n" * 400 + b"~>" if is_text else b"aaaa EI " * 200
        start = b" BI /W 40 /H 40 /BPC 8 /CS /G %s ID " % (b"/F /A85" * is_text)
        pdf.pages[0].contents_add(start + data + b"\nEI\n")

    assert list(map(text_of, read(rewritten(tmp_path / "file.pdf", text_by_fpdf, add)))) == TEXTS


@pytest.mark.parametrize("harm", ["one colour of three", "in a bare form", "no palette"])
def test_and_one_that_lacks_a_part(read, tmp_path, harm):
    def spoil(pdf):
        page = pdf.pages[1]
        (image,) = page.Resources.XObject.values()
        size = image.Width * image.Height
        image.write(zlib.compress(bytes(size)), filter=Name.FlateDecode)
        if harm == "in a bare form":
            form = pdf.make_stream(page.Contents.read_bytes(), Subtype=Name.Form, Resources={})
            page.Resources.XObject.Inner = form
            page.Contents.write(b"/Inner Do")
        if harm == "no palette":
            palette = pdf.make_stream(b"no zlib", Filter=Name.FlateDecode)
            image.ColorSpace = [Name.Indexed, Name.DeviceRGB, 1, palette]

    records = read(rewritten(tmp_path / "file.pdf", scans_by_img2pdf, spoil), status=1)
    assert ["damaged" in record.get("error", "") for record in records] == [False, True, False]


def test_and_a_mask(read, tmp_path):
    def spoil(pdf):
        (image,) = pdf.pages[0].Resources.XObject.values()
        image.SMask.write(zlib.compress(bytes(999)), filter=Name.FlateDecode)

    def write(path):
        path.write_bytes(img2pdf.convert(encoded(IMAGES[0].convert("RGBA"), "PNG")))

    (record,) = read(rewritten(tmp_path / "file.pdf", write, spoil), status=1)
    assert "an image on it is damaged" in record["error"]


def spoil_object(path: Path, find, harm):
    with pikepdf.open(path) as pdf:
        start = b"\n%d 0 obj" % find(pdf).objgen[0]
    data = path.read_bytes()
    place = (
        data.index(start) + 1 if harm == "lost" else data.index(b"stream", data.index(start)) + 40
    )
    path.write_bytes(data[:place] + (b"" if harm == "shortened" else bytes(9)) + data[place + 9 :])


@pytest.mark.parametrize("lock", [None, *LOCKS])
@pytest.mark.parametrize("harm", ["lost", "overwritten", "shortened"])
def test_a_page_whose_drawing_is_damaged_is_named(read, tmp_path, harm, lock):
    path = rewritten(tmp_path / "file.pdf", text_by_fpdf, encryption=LOCKS.get(lock))
    spoil_object(path, lambda pdf: pdf.pages[1].Contents, harm)
    first, second, third = read(path, status=1)
    assert "page 2: the PDF is damaged" in second["error"]
    assert [text_of(first), text_of(third)] == TEXTS[::2]


@pytest.mark.parametrize("harm", ["lost", "overwritten"])
def test_so_is_each_whose_font_is(read, tmp_path, harm):
    text_by_fpdf(path := tmp_path / "file.pdf")
    spoil_object(
        path,
        lambda pdf: pdf.pages[0].Resources.Font.F1.DescendantFonts[0].FontDescriptor.FontFile2,
        harm,
    )
    errors = [record["error"] for record in read(path, status=1)]
    assert ["a font of it: the PDF is damaged" in error for error in errors] == [True] * 3


def test_damage_to_what_a_page_does_not_draw_is_no_harm_to_it(read, tmp_path):
    def add(pdf):
        unused = pdf.make_stream(b"no zlib", Filter=Name.FlateDecode, BBox=[0, 0, 9, 9])
        pdf.pages[0].Resources.XObject = Dictionary(Unused=unused)
        pdf.pages[0].Resources.Pattern = Name.Gone12
        hidden = Dictionary(Subtype=Name.Ink, F=2, Rect=unused.BBox, AP=Dictionary(N=unused))
        pdf.pages[0].Annots = [hidden]

    path = rewritten(tmp_path / "file.pdf", text_by_fpdf, add)
    # A reference to an object that the file never had is null.
    path.write_bytes(path.read_bytes().replace(b"/Gone12", b"999 0 R"))
    assert list(map(text_of, read(path))) == TEXTS


@pytest.mark.parametrize("way", ["bytes", "marks", "forms", "a note"])
def test_a_page_that_draws_too_much_is_refused(read, tmp_path, way):
    def enlarge(pdf):
        page, square = pdf.pages[1], b"0 0 1 1 re f\n"
        if way == "forms":
            inner = pdf.make_stream(square * 10_000, Subtype=Name.Form, BBox=[0, 0, 9, 9])
            page.Resources.XObject = Dictionary(Inner=inner)
            page.Contents.write(b"/Inner Do " * 10_000)
            return
        drawing = b" " * 260_000_000 if way == "bytes" else square * 5_000_001
        stream = pdf.make_stream(zlib.compress(drawing, 1), Filter=Name.FlateDecode)
        if way == "a note":
            stream.BBox = [0, 0, 9, 9]
            page.Annots = [Dictionary(Subtype=Name.Ink, Rect=stream.BBox, AP=Dictionary(N=stream))]
        else:
            stream.Subtype, stream.Width, stream.Height = Name.Image, 99_999, 99_999
            page.Contents = stream

    first, second, third = read(rewritten(tmp_path / "file.pdf", text_by_fpdf, enlarge), status=1)
    assert "more than the limit" in second["error"]
    assert [text_of(first), text_of(third)] == TEXTS[::2]
