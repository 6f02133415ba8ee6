"""PDFs, as several programs write them: scans, text, and both."""

import random

import pikepdf
import pytest
from pdf_files import (
    IMAGES,
    SCANS,
    TEXTS,
    TYPED,
    rewritten,
    scans_by_img2pdf,
    scans_by_pillow,
    text_by_fpdf,
    text_by_qpdf,
    text_by_reportlab,
)
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from harness import pages
from harness.document_scores import error_rate, tables_of, text_of


def own_lines(record):
    return [line["text"] for line in record["lines"] if line.get("is_own_text")]


@pytest.mark.parametrize("write", SCANS + TYPED)
def test_every_page_is_read_from_its_text_if_it_has_any(read, tmp_path, write):
    write(path := tmp_path / "file.pdf")
    records = read(path)
    assert list(map(text_of, records)) == TEXTS
    assert list(map(own_lines, records)) == [[text] if write in TYPED else [] for text in TEXTS]


def test_scans_that_are_turned_or_in_columns(read, tmp_path):
    dice = random.Random(3)
    sheets = [pages.columns(dice), pages.turned(dice), pages.turned(dice), pages.invoice(dice)]
    scans_by_pillow(path := tmp_path / "file.pdf", [sheet.image for sheet in sheets])
    for record, sheet in zip(read(path), sheets, strict=True):
        assert error_rate(text_of(record), " ".join(sheet.lines)) < 0.01


def test_text_that_the_recogniser_cannot_spell_is_kept(read, tmp_path):
    look_alikes = "ТОВАР СОРТ МЕТР"  # noqa: RUF001
    texts = ["Привет, мир: счёт оплачен", look_alikes, "Καλημέρα κόσμε", "שלום עולם"]
    text_by_fpdf(path := tmp_path / "file.pdf", [*texts[:-1], texts[-1][::-1]])
    assert list(map(text_of, read(path))) == texts


def test_a_typed_table_has_its_cells(read, tmp_path):
    rows = [
        ["Item", "Count", "Price"],
        ["Rope", "2", "14.50"],
        ["Main sail", "", "980.00"],
        ["Freight", "", ""],
        ["Anchor", "1", "75.25"],
    ]
    grid = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
    tables = [Table(rows, 90, style=grid, spaceAfter=60), Table(rows, 90)]
    SimpleDocTemplate(str(path := tmp_path / "file.pdf")).build(tables)
    assert tables_of(read(path)[0]) == [[[(text, 1, 1) for text in row] for row in rows]] * 2


@pytest.mark.parametrize("shift", [1, 0x3EF, 0xE000])
def test_a_font_that_maps_to_the_wrong_letters_is_read_by_ocr(read, tmp_path, shift):
    def spoil(pdf):
        ranges = f"1 beginbfrange <21> <7A> <{0x21 + shift:04X}> endbfrange"
        cmap = f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {ranges} endcmap"
        pdf.pages[0].Resources.Font.F1.ToUnicode = pdf.make_stream(cmap.encode())

    records = read(rewritten(tmp_path / "file.pdf", text_by_reportlab, spoil))
    assert list(map(text_of, records)) == TEXTS and not any(map(own_lines, records))


def test_a_scan_under_a_stamp_is_read_with_it(read, tmp_path):
    canvas = Canvas(str(path := tmp_path / "file.pdf"))
    canvas.drawImage(ImageReader(IMAGES[0]), 50, 600, 300, 90)
    canvas.drawString(80, 500, "Received on Monday")
    canvas.save()
    (record,) = read(path)
    assert (text_of(record), own_lines(record)) == (
        f"{TEXTS[0]} Received on Monday",
        ["Received on Monday"],
    )
    (record,) = read(path, "--no-own-text")
    assert (text_of(record), own_lines(record)) == (f"{TEXTS[0]} Received on Monday", [])


def test_a_watermark_hides_nothing_and_comes_last(read, tmp_path):
    sheet = pages.letter(random.Random(2), [12], [150], 24)
    canvas = Canvas(str(path := tmp_path / "file.pdf"))
    canvas.drawImage(ImageReader(sheet.image), 0, 0, 595, 842)
    canvas.translate(100, 380)
    canvas.rotate(40)
    canvas.setFont("Helvetica", 70)
    canvas.setFillGray(0.5, 0.25)
    canvas.drawString(0, 0, "CONFIDENTIAL")
    canvas.save()
    text = text_of(read(path)[0])
    assert text.endswith("CONFIDENTIAL")
    assert error_rate(text, " ".join([*sheet.lines, "CONFIDENTIAL"])) < 0.01


def test_text_that_cannot_be_seen_is_not_read(read, tmp_path):
    canvas = Canvas(str(path := tmp_path / "file.pdf"))
    canvas.drawString(80, 700, "Seen by all")
    canvas.drawString(80, 600, "Blacked out")
    canvas.rect(70, 590, 200, 30, fill=1)
    canvas.drawString(-300, 500, "Off the page")
    canvas.setFillGray(1)
    canvas.drawString(80, 400, "White on white")
    canvas.save()
    assert text_of(read(path)[0]) == "Seen by all"


def test_a_gap_parts_words_that_have_no_space_between_them(read, tmp_path):
    def set_as_tex_does(pdf):
        shown = b"BT /F1 12 Tf 80 700 Td [(W) 80 (ater) -333 (and) -250 (co) -20 (ffee)] TJ ET"
        pdf.pages[0].Contents = pdf.make_stream(shown)

    path = rewritten(tmp_path / "file.pdf", text_by_reportlab, set_as_tex_does)
    assert own_lines(read(path)[0]) == ["Water and coffee"]


def test_what_was_filled_into_a_form_is_read(read, tmp_path):
    canvas = Canvas(str(path := tmp_path / "file.pdf"))
    canvas.drawString(80, 700, "Name of the vessel")
    canvas.acroForm.textfield(value="Morning Star", x=80, y=650, width=200, height=24)
    canvas.save()
    assert text_of(read(path)[0]) == "Name of the vessel Morning Star"


@pytest.mark.parametrize("revision", [4, 6])
def test_a_password(ocr, tmp_path, monkeypatch, revision):
    secret = pikepdf.Encryption(user="sésame", owner="other", R=revision)
    path = rewritten(tmp_path / "file.pdf", scans_by_img2pdf, encryption=secret)
    assert "needs a password" in ocr(path, status=1).stderr
    assert "password is not" in ocr(path, "--password=wrong", status=1).stderr
    assert ocr(path, "--password=sésame").stdout.split() == " ".join(TEXTS).split()
    monkeypatch.setenv("SKIFF_PASSWORD", "sésame")
    assert ocr(path, "--pages=2").stdout == f"{TEXTS[1]}\n"


def test_what_mail_leaves_around_a_pdf_does_not_matter(read, tmp_path):
    text_by_fpdf(path := tmp_path / "file.pdf")
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes() + bytes(5000))
    assert list(map(text_of, read(path))) == TEXTS


@pytest.mark.parametrize("write", [scans_by_pillow, text_by_qpdf])
def test_a_cut_pdf_is_refused(read, tmp_path, write):
    write(whole := tmp_path / "whole.pdf")
    paths = [tmp_path / f"{tenths}.pdf" for tenths in range(1, 10)]
    for tenths, path in enumerate(paths, 1):
        path.write_bytes(whole.read_bytes()[: whole.stat().st_size * tenths // 10])
    assert ["cut short" in one["error"] for one in read(*paths, status=1)] == [True] * 9


def test_damaged_files_never_end_the_command(ocr, tmp_path):
    dice, paths = random.Random(0), []
    for write in [scans_by_img2pdf, text_by_reportlab, text_by_qpdf]:
        write(whole := tmp_path / "whole.pdf")
        for _ in range(20):
            data = bytearray(whole.read_bytes())
            for _ in range(dice.randint(1, 30)):
                data[dice.randrange(len(data))] = dice.choice(b"0123456789 /<>[]()R\xff")
            paths.append(tmp_path / f"{len(paths)}.pdf")
            paths[-1].write_bytes(data)
    assert ocr(*paths, "--pages=1", "-o", tmp_path / "all.pdf", status=None).returncode in (0, 1)
    with pikepdf.open(tmp_path / "all.pdf", attempt_recovery=False) as pdf:
        assert len(pdf.pages) >= 20
