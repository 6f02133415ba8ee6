"""Each format, as other libraries read it."""

import csv
import io
import random
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import fpdf
import numpy as np
import pikepdf
import pypdfium2
import pytest
from markdown_it import MarkdownIt
from pdfminer.high_level import extract_text
from PIL import Image, ImageOps

from harness import pages
from harness.document_scores import error_rate, text_of
from harness.sheet import Sheet, font

AWKWARD = [
    "<script>alert(1)</script> &amp; </span>",
    "# no *title* and_no_[link](x) `code` ~~a~~ $b$",
    "a | b \\ ![c](d) <!-- e",
    '"quoted", (bracketed) \\) Tj',
    "--- === +++",
]
FORMULAS = ["=1+2", "@SUM(A1)", "+cmd|x", "-2+3", "a;=1+2"]


def typed(path, rows):
    """A PDF whose own text is exactly these cells, which no OCR would promise."""
    pdf = fpdf.FPDF(unit="pt")
    pdf.add_font("own", fname=font("DejaVuSans", 12).path)
    pdf.set_font("own", size=11)
    pdf.add_page()
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            pdf.text(40 + 380 * column, 200 + (26 if len(row) > 1 else 60) * number, text)
    pdf.output(path)
    return path


def elements_of(markdown):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    return ElementTree.fromstring(f"<body>{html}</body>")


def test_markdown_keeps_text_as_text(ocr, tmp_path):
    path = typed(tmp_path / "a.pdf", [[text] for text in AWKWARD])
    body = elements_of(ocr(path, "--format=markdown").stdout)
    assert [(one.tag, one.text) for one in body.iter() if one is not body] == [
        ("p", text) for text in AWKWARD
    ]


def test_a_sign_or_a_footnotes_star_is_not_a_bullet(ocr, tmp_path):
    texts = ["Balance brought forward", "- 500.00 EUR", "Thank you", "* Prices include tax"]
    path = typed(tmp_path / "a.pdf", [[text] for text in texts])
    body = elements_of(ocr(path, "--format=markdown").stdout)
    assert [(one.tag, one.text) for one in body] == [("p", text) for text in texts]


def test_a_markdown_table_does_too(ocr, tmp_path):
    rows = [[text, str(number)] for number, text in enumerate(AWKWARD)]
    body = elements_of(ocr(typed(tmp_path / "a.pdf", rows), "--format=markdown").stdout)
    assert [[cell.text for cell in row] for row in body.iter("tr")] == rows


def test_a_csv_cell_is_never_a_formula(ocr, tmp_path):
    rows = [[text, "-12.50"] for text in [*FORMULAS, AWKWARD[3]]]
    ocr(typed(tmp_path / "a.pdf", rows), "-o", tmp_path / "a.csv")
    wanted = ["'=1+2", "'@SUM(A1)", "'+cmd|x", "'-2+3", "a;'=1+2", AWKWARD[3]]
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [[text, "-12.50"] for text in wanted]


def test_json_and_hocr_keep_text_and_names_as_text(ocr, read, tmp_path):
    path = typed(tmp_path / 'a"; <b>&.pdf', [[text] for text in AWKWARD])
    (record,) = read(path)
    assert (record["image"], [line["text"] for line in record["lines"]]) == (str(path), AWKWARD)
    tree = ElementTree.fromstring(ocr(path, "--format=hocr").stdout.encode())
    assert [
        "".join(line.itertext()) for line in tree.iterfind(".//*[@class='ocr_line']")
    ] == AWKWARD


def test_public_tools_accept_the_hocr(ocr, tmp_path):
    # hocr-check takes the pages of a file, and lines that lean, to overlap.
    dice = random.Random(1)
    page = pages.letter(dice, [11], [200], 8)
    rows = [["Item", "Count", "Price"], ["Rope", "2", "14.50"], ["Anchor", "1", "75.25"]]
    pages.tabulate(page, dice, rows, 170, 1200, 30)
    page.image.save(tmp_path / "page.png")
    ocr(tmp_path / "page.png", "-o", hocr := tmp_path / "page.hocr")

    def tool(name):
        return subprocess.run(
            [Path(sys.executable).with_name(name), hocr], capture_output=True, text=True, check=True
        )

    checks = tool("hocr-check")
    assert (
        "\nok " in checks.stderr + checks.stdout and "not ok" not in checks.stderr + checks.stdout
    )
    assert error_rate(tool("hocr-lines").stdout, " ".join(page.lines)) < 0.01


def text_by_pdfium(path):
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))


def test_a_searchable_pdf_has_its_text_in_order(ocr, tmp_path):
    dice = random.Random(5)
    sheets = [pages.columns(dice), pages.prose(dice), pages.note(dice), pages.chinese_prose(dice)]
    for number, sheet in enumerate(sheets):
        sheet.image.rotate(90 * number, expand=True).save(tmp_path / f"{number}.png")
    text = ocr(
        *(tmp_path / f"{number}.png" for number in range(4)), "--format=pdf", "-o", tmp_path / "out"
    ).stdout
    assert text == ""
    truth = " ".join(line for sheet in sheets for line in sheet.lines)
    assert error_rate(text_by_pdfium(tmp_path / "out"), truth) < 0.01
    # pdfminer finds an order of its own, and knows no lines that lean.
    assert (
        error_rate("".join(sorted(extract_text(tmp_path / "out"))), "".join(sorted(truth))) < 0.01
    )
    with pikepdf.open(tmp_path / "out", attempt_recovery=False) as pdf:
        assert pdf.check_pdf_syntax() == []


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("source", ["page.png", "page.pdf"])
def test_each_words_box_is_on_its_word(ocr, tmp_path, quarters, source):
    sheet, boxes = Sheet(1200, 500, "DejaVuSerif"), {}
    for row, line in enumerate(["Illicit wagon 1171 kept", "Mow by harbour paths"]):
        left = 100.0
        for word in line.split():
            sheet.write(word, left, 150 + 90 * row, 44)
            (alone := Sheet(1200, 500, sheet.face)).write(word, left, 150 + 90 * row, 44)
            boxes[word] = ImageOps.invert(alone.image.convert("L")).getbbox()
            left += sheet.measure(word + " ", 44)
    sheet.image.rotate(90 * quarters, expand=True).save(tmp_path / source, dpi=(144, 144))
    ocr(tmp_path / source, "-o", tmp_path / "out.pdf")

    page = pypdfium2.PdfDocument(tmp_path / "out.pdf")[0]
    bitmap, text = page.render(scale=2), page.get_textpage()
    shown = np.array(bitmap.to_pil().convert("L"), int)
    assert np.abs(shown - np.array(sheet.image.convert("L"))).mean() < 2
    assert text.get_text_range().split() == list(boxes)
    for word, (left, top, right, bottom) in boxes.items():
        start, count = text.search(word).get_next()
        ends = [text.get_charbox(i) for i in (start, start + count - 1)]
        xs, ys = zip(
            *(bitmap.get_posconv(page).to_bitmap(*end[i : i + 2]) for end in ends for i in (0, 2)),
            strict=True,
        )
        assert (min(xs), max(xs)) == pytest.approx((left, right), abs=6)
        assert top - 16 <= min(ys) <= top + 3 and bottom - 3 <= max(ys) <= bottom + 14


def only_image(path):
    pdf = pikepdf.open(path)
    (image,) = pdf.pages[0].Resources.XObject.values()
    return pdf, image


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_keeps_its_bytes_and_is_shown_as_its_exif_says(ocr, tmp_path, orientation):
    (exif := Image.Exif())[274] = orientation
    image = Image.linear_gradient("L").resize((90, 60)).point(lambda level: level // 2)
    image.paste(255, (0, 0, 30, 60))
    image.convert("CMYK" if orientation == 1 else "L").save(
        jpeg := tmp_path / "a.jpg", exif=exif, dpi=(72, 72)
    )
    ocr(jpeg, "-o", tmp_path / "out.pdf")
    _pdf, stored = only_image(tmp_path / "out.pdf")
    assert stored.read_raw_bytes() == jpeg.read_bytes()
    shown = pypdfium2.PdfDocument(tmp_path / "out.pdf")[0].render().to_pil().convert("L")
    wanted = ImageOps.exif_transpose(Image.open(jpeg)).convert("L")
    assert np.corrcoef(np.ravel(shown), np.ravel(wanted))[0, 1] > 0.98


@pytest.mark.parametrize(("name", "mode"), [("a.png", "RGB"), ("a.png", "L"), ("a.tif", "1")])
def test_other_images_keep_every_level(ocr, tmp_path, name, mode):
    image = pages.draw(["Harbour 2048"], 30, ink="navy", paper="wheat").image.convert(
        mode, dither=Image.Dither.NONE
    )
    image.save(tmp_path / name, dpi=(204, 98) if mode == "1" else (150, 150))
    ocr(tmp_path / name, "-o", tmp_path / "out.pdf")
    pdf, stored = only_image(tmp_path / "out.pdf")
    assert np.array_equal(pikepdf.PdfImage(stored).as_pil_image(), image)
    dots = np.array([204, 98] if mode == "1" else [150, 150])
    assert list(map(float, pdf.pages[0].MediaBox))[2:] == pytest.approx(
        image.size / dots * 72, abs=0.5
    )


def test_a_pdfs_page_keeps_its_image_its_text_and_its_links(ocr, read, tmp_path):
    pages.draw(["Harbour 2048 north"], 36).image.save(jpeg := io.BytesIO(), "JPEG")
    pdf = fpdf.FPDF(unit="pt")
    pdf.set_font("helvetica", size=12)
    for _ in range(2):
        pdf.add_page()
        pdf.image(io.BytesIO(jpeg.getvalue()), 50, 100, 300, link="https://example.com/")
        pdf.text(80, 300, "Received on Monday")
    pdf.output(tmp_path / "in.pdf")
    ocr(tmp_path / "in.pdf", "-o", out := tmp_path / "out.pdf")
    assert sorted(text_by_pdfium(out).split()) == sorted(
        ["Harbour", "2048", "north", "Received", "on", "Monday"] * 2
    )
    assert out.read_bytes().count(jpeg.getvalue()) == 1
    with pikepdf.open(out, attempt_recovery=False) as copy:
        assert [page.Annots[0].A.URI for page in copy.pages] == ["https://example.com/"] * 2
    # It is now all text, so a second pass adds nothing.
    ocr(out, "-o", again := tmp_path / "again.pdf")
    assert text_by_pdfium(again) == text_by_pdfium(out)
    assert list(map(text_of, read(again))) == ["Harbour 2048 north Received on Monday"] * 2


def test_no_output_replaces_an_input_and_no_failure_an_old_output(ocr, tmp_path):
    path = typed(tmp_path / "a.pdf", [["Harbour"]])
    before = path.read_bytes()
    assert "would overwrite" in ocr(path, "-o", path, status=2).stderr
    ocr(tmp_path / "missing.png", "-o", path, status=1)
    assert path.read_bytes() == before


def test_each_page_is_drawn_with_its_blocks(ocr, tmp_path):
    image = pages.draw(["Harbour 2048"]).image
    image.save(tmp_path / "a.tif", save_all=True, append_images=[image])
    ocr(tmp_path / "a.tif", "--draw", tmp_path / "out.png")
    for number in (1, 2):
        colours = {
            colour for _, colour in Image.open(tmp_path / f"out-{number}.png").getcolors(1 << 16)
        }
        assert {(230, 40, 70), (30, 180, 90)} <= colours
