"""What a searchable PDF keeps of the PDFs that it is made from."""

import io
import random
from base64 import a85encode

import fpdf
import numpy as np
import pikepdf
import pypdfium2
import pytest
from pdf_files import TEXTS, encoded, rewritten, strip_of, text_by_fpdf
from pikepdf import Array, Dictionary, Name, OutlineItem
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from harness import pages

TITLE = "Ship's (log) \\ é"
WAYS_TO_SAVE = {
    "plain": {},
    "packed": {"object_stream_mode": pikepdf.ObjectStreamMode.generate, "linearize": True},
    "with a comment on each object": {"qdf": True},
    "restricted": {"encryption": pikepdf.Encryption(user="", owner="other", R=4)},
}


def jpeg_of(text):
    return encoded(pages.draw([text], 36).image, "JPEG")


def book():
    """Scans that share one list of images, with bookmarks, and links by page and by name."""
    drawn = fpdf.FPDF(unit="pt")
    for text in TEXTS:
        drawn.add_page()
        drawn.image(io.BytesIO(jpeg_of(text)), 50, 100, 300)
    pdf = pikepdf.open(io.BytesIO(drawn.output()))
    images = {name: one for page in pdf.pages for name, one in page.Resources.XObject.items()}
    pdf.Root.Pages.Resources = Dictionary(XObject=Dictionary(images))
    for page in pdf.pages:
        del page.obj["/Resources"]
    pdf.Root.Names = Dictionary(Dests=Dictionary(Names=["end", [pdf.pages[2].obj, Name.Fit]]))
    pdf.Root.PageLabels = Dictionary(Nums=[0, Dictionary(S=Name.r)])
    pdf.docinfo.Title = TITLE
    leads = [{"Dest": [pdf.pages[1].obj, Name.Fit]}, {"A": Dictionary(S=Name.GoTo, D="end")}]
    pdf.pages[0].Annots = [
        pdf.make_indirect(Dictionary(Subtype=Name.Link, Rect=[0, 0, 9, 9], Border=[0] * 3, **lead))
        for lead in leads
    ]
    with pdf.open_outline() as outline:
        outline.root += [OutlineItem(TITLE, 0), OutlineItem("End", pikepdf.String("end"))]
        outline.root[0].children.append(OutlineItem("Middle", 1))
    return pdf


def bookmarks_in(path, password=None):
    return [
        (mark.level, mark.get_title(), (place := mark.get_dest()) and place.get_index())
        for mark in pypdfium2.PdfDocument(path, password).get_toc()
    ]


def texts_in(path, password=None):
    return [
        page.get_textpage().get_text_bounded().strip()
        for page in pypdfium2.PdfDocument(path, password)
    ]


def links_on(pdf, number):
    places = [(link.Dest if "/Dest" in link else link.A.D)[0] for link in pdf.pages[number].Annots]
    return [None if place is None else pdf.pages.index(pikepdf.Page(place)) for place in places]


def looks(path, number=0):
    return np.asarray(pypdfium2.PdfDocument(path)[number].render().to_pil(), dtype=int)


def check_whole_book(path, password=""):
    assert texts_in(path, password) == TEXTS
    assert bookmarks_in(path, password) == [(0, TITLE, 0), (1, "Middle", 1), (0, "End", 2)]
    with pikepdf.open(path, password=password, attempt_recovery=False) as pdf:
        assert pdf.check_pdf_syntax() == []
        assert links_on(pdf, 0) == [1, 2]
        assert (pdf.docinfo.Title, pdf.pages[2].label) == (TITLE, "iii")


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_whole_file_keeps_its_bookmarks_links_labels_and_title(ocr, tmp_path, way):
    book().save(source := tmp_path / "in.pdf", **WAYS_TO_SAVE[way])
    ocr(source, "-o", out := tmp_path / "out.pdf")
    check_whole_book(out)
    assert np.array_equal(looks(out), looks(source))


@pytest.mark.parametrize("way", ["plain", "packed", "restricted"])
def test_so_does_one_with_a_wrong_table_of_objects(ocr, tmp_path, way):
    # The objects of this other file must not be taken for its own.
    (other := book()).docinfo.Title = "Attached"
    other.save(attached := io.BytesIO())
    (pdf := book()).attachments["other.pdf"] = attached.getvalue()
    pdf.save(source := tmp_path / "in.pdf", compress_streams=False, **WAYS_TO_SAVE[way])
    source.write_bytes(source.read_bytes().replace(b"\n", b"\n% moved on\n", 1))
    ocr(source, "-o", out := tmp_path / "out.pdf")
    check_whole_book(out)


def test_the_latest_update_of_a_file_is_copied(ocr, tmp_path):
    (pdf := book()).docinfo.Title = "Stale"
    pdf.save(source := tmp_path / "in.pdf")
    old = source.read_bytes()
    with pikepdf.open(source) as saved:
        number, trailer = saved.docinfo.objgen[0], saved.trailer.unparse()[:-2]
    update = b"%d 0 obj<</Title(Ship's \\(log\\) \\\\ \\351)>>endobj\n" % number
    table = b"xref\n%d 1\n%010d 00000 n \ntrailer" % (number, len(old))
    end = b"/Prev %s>>\nstartxref\n%d\n%%%%EOF\n" % (old.split()[-2], len(old + update))
    source.write_bytes(old + update + table + trailer + end)
    ocr(source, "-o", out := tmp_path / "out.pdf")
    check_whole_book(out)


def test_some_pages_take_nothing_of_the_others(ocr, tmp_path):
    book().save(source := tmp_path / "in.pdf")
    ocr(source, "--pages=3,1", "-o", out := tmp_path / "out.pdf")
    assert texts_in(out) == [TEXTS[2], TEXTS[0]]
    assert [out.read_bytes().count(jpeg_of(text)) for text in TEXTS] == [1, 0, 1]
    assert bookmarks_in(out) == [(0, TITLE, 1), (0, "End", 0)]
    with pikepdf.open(out, attempt_recovery=False) as pdf:
        assert links_on(pdf, 1) == [None, 0]


@pytest.mark.parametrize("way", ["no resources", "empty ones", "shared ones"])
def test_nor_does_a_page_that_draws_through_a_form(ocr, tmp_path, way):
    pdf = book()
    shared = pdf.Root.Pages.Resources = pdf.make_indirect(pdf.Root.Pages.Resources)
    form = pdf.make_stream(pdf.pages[0].Contents.read_bytes(), Subtype=Name.Form)
    form.BBox, shared.XObject.Inner = [0, 0, 999, 999], form
    if way.endswith("ones"):
        form.Resources = shared if way == "shared ones" else Dictionary()
    pdf.pages[0].Contents.write(b"/Inn#65r Do")
    pdf.save(source := tmp_path / "in.pdf", compress_streams=False)
    ocr(source, "--pages=1", "-o", out := tmp_path / "out.pdf")
    assert [out.read_bytes().count(jpeg_of(text)) for text in TEXTS] == [1, 0, 0]
    assert np.array_equal(looks(out), looks(source))


def as_png_rows(data):
    """Pillow chooses one of PNG's five predictions for each row."""
    png = encoded(Image.frombytes("RGB", (8, len(data) // 24), data), "PNG")
    return png[png.index(b"IDAT") + 4 : png.index(b"IEND") - 8]


PACKINGS = {
    "ASCII85": (lambda data: a85encode(data) + b"~>", Name.ASCII85Decode, None),
    "hex": (lambda data: data.hex(" ", 9).encode() + b">", Name.AHx, None),
    "runs": (lambda data: strip_of(as_row(data), "packbits"), Name.RunLengthDecode, None),
    "LZW": (lambda data: strip_of(as_row(data), "tiff_lzw"), Name.LZWDecode, None),
    "PNG's rows": (as_png_rows, Name.FlateDecode, Dictionary(Predictor=15, Colors=3, Columns=8)),
    "TIFF's rows": (
        lambda data: strip_of(as_row(data), "tiff_adobe_deflate", tiffinfo={317: 2}),
        Name.FlateDecode,
        Dictionary(Predictor=2, Columns=24_000),
    ),
}


def as_row(data):
    return Image.frombytes("L", (len(data), 1), data)


@pytest.mark.parametrize("way", PACKINGS)
def test_nor_one_whose_drawing_is_packed_in_another_way(ocr, tmp_path, way):
    pack, name, settings = PACKINGS[way]
    contents = (pdf := book()).pages[0].Contents
    comment = b"%" + random.Random(0).randbytes(10_000).hex().encode() + b"\n"
    drawing = (comment + contents.read_bytes()).ljust(24_000)
    contents.write(pack(drawing), filter=name, decode_parms=settings)
    pdf.save(source := tmp_path / "in.pdf", compress_streams=False)
    ocr(source, "--pages=1", "-o", out := tmp_path / "out.pdf")
    assert [out.read_bytes().count(jpeg_of(text)) for text in TEXTS] == [1, 0, 0]
    assert np.array_equal(looks(out), looks(source))


def test_nor_other_pages_fonts_and_patterns(ocr, tmp_path):
    shared = (pdf := book()).Root.Pages.Resources
    shared.Font = Dictionary(Other=Dictionary(BaseFont=Name.Private))
    shared.Pattern = Dictionary(Other=pdf.make_stream(b"(Private) Tj"))
    pdf.save(source := tmp_path / "in.pdf", compress_streams=False)
    ocr(source, "--pages=1", "-o", out := tmp_path / "out.pdf")
    assert source.read_bytes().count(b"Private") == 2 and b"Private" not in out.read_bytes()


def test_nor_the_tags_that_a_link_names(ocr, tmp_path):
    tag = (pdf := book()).make_indirect(Dictionary(S=Name.P, ActualText="Private"))
    pdf.pages[0].Annots[1].A.SD = [tag, Name.Fit]
    pdf.save(source := tmp_path / "in.pdf")
    ocr(source, "--pages=1", "-o", out := tmp_path / "out.pdf")
    assert b"Private" in source.read_bytes() and b"Private" not in out.read_bytes()


def test_text_lies_on_its_words_whatever_state_a_page_leaves(ocr, tmp_path):
    (pdf := book()).save(tmp_path / "tidy.pdf")
    pdf.pages[0].contents_add(b" .5 0 0 .5 0 0 cm q")
    pdf.save(tmp_path / "untidy.pdf")
    ocr(tmp_path / "tidy.pdf", tmp_path / "untidy.pdf", "--pages=1", "-o", tmp_path / "out.pdf")
    tidy, untidy = pypdfium2.PdfDocument(tmp_path / "out.pdf")
    assert untidy.get_textpage().get_charbox(0) == tidy.get_textpage().get_charbox(0)


def test_each_of_several_files_leads_to_its_own_pages(ocr, tmp_path):
    for name in "ab":
        book().save(tmp_path / f"{name}.pdf")
    (photo := tmp_path / "photo.jpg").write_bytes(jpeg_of("Between"))
    ocr(tmp_path / "a.pdf", photo, tmp_path / "b.pdf", "-o", out := tmp_path / "out.pdf")
    assert texts_in(out) == [*TEXTS, "Between", *TEXTS]
    assert [page for _, _, page in bookmarks_in(out)] == [0, 1, 2, 4, 5, 6]
    with pikepdf.open(out, attempt_recovery=False) as pdf:
        assert [links_on(pdf, 0), links_on(pdf, 4)] == [[1, 2], [5, 6]]


CIPHERS = {
    "RC4-40": {"R": 2, "aes": False, "metadata": False},
    "RC4-128": {"R": 3, "aes": False, "metadata": False},
    "AES-128": {"R": 4, "metadata": False},
    "AES-256": {"R": 6},
}


@pytest.mark.parametrize("given", ["sésame", "other"])
@pytest.mark.parametrize("cipher", CIPHERS)
def test_both_passwords_stay(ocr, tmp_path, cipher, given):
    allowed = pikepdf.Permissions(print_highres=False, print_lowres=False)
    secret = pikepdf.Encryption(user="sésame", owner="other", allow=allowed, **CIPHERS[cipher])
    book().save(source := tmp_path / "in.pdf", encryption=secret, **WAYS_TO_SAVE["packed"])
    ocr(source, f"--password={given}", "-o", out := tmp_path / "out.pdf")
    check_whole_book(out, "other")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(out)
    spelt = "sésame".encode("utf-8" if cipher == "AES-256" else "latin-1")
    with pikepdf.open(out, password=spelt) as pdf:
        assert pdf.allow.extract and not pdf.allow.print_lowres and not pdf.owner_password_matched
    assert not any(part in out.read_bytes() for part in [b"JFIF", b"Middle", b"4d6964646c65"])


def test_so_do_the_restrictions_of_a_file_that_needs_none(ocr, tmp_path):
    lock = pikepdf.Encryption(owner="other", allow=pikepdf.Permissions(modify_other=False))
    book().save(source := tmp_path / "in.pdf", encryption=lock)
    ocr(source, source, "-o", out := tmp_path / "out.pdf")
    with pikepdf.open(out) as pdf:
        assert (len(pdf.pages), pdf.allow) == (6, lock.allow)
    book().save(plain := tmp_path / "plain.pdf")
    assert "its restrictions" in ocr(plain, source, "-o", out, status=1).stderr


def test_pages_with_a_password_never_join_a_file_that_has_none(ocr, tmp_path):
    book().save(plain := tmp_path / "plain.pdf")
    book().save(secret := tmp_path / "secret.pdf", encryption=pikepdf.Encryption(user="key"))
    result = ocr(plain, secret, "--password=key", "-o", out := tmp_path / "out.pdf", status=1)
    assert "would lose its password" in result.stderr and texts_in(out) == TEXTS
    book().save(plain, **WAYS_TO_SAVE["restricted"])
    ocr(secret, plain, "--password=key", "-o", out)
    assert texts_in(out, "key") == TEXTS * 2
    no_copying = pikepdf.Encryption(user="key", owner="x", allow=pikepdf.Permissions(extract=False))
    book().save(strict := tmp_path / "strict.pdf", encryption=no_copying)
    assert "its restrictions" in ocr(secret, strict, "--password=key", "-o", out, status=1).stderr


def test_nor_if_the_owner_has_none(ocr, tmp_path):
    book().save(plain := tmp_path / "plain.pdf")
    lock = pikepdf.Encryption(user="key", owner="", allow=pikepdf.Permissions(*[True] * 8))
    book().save(secret := tmp_path / "secret.pdf", encryption=lock)
    result = ocr(plain, secret, "--password=key", "-o", tmp_path / "out.pdf", status=1)
    assert "would lose its password" in result.stderr


def test_a_form_can_still_be_filled(ocr, tmp_path):
    canvas = Canvas(str(source := tmp_path / "in.pdf"))
    for name in ["vessel", "port"]:
        canvas.acroForm.textfield(name=name, value=f"The {name}", x=80, y=650)
        canvas.linkURL("https://example.com/", (0, 0, 9, 9))
        canvas.showPage()
    canvas.save()
    ocr(source, "--pages=2", "-o", out := tmp_path / "out.pdf")
    with pikepdf.open(out, attempt_recovery=False) as pdf:
        assert [(field.T, field.V) for field in pdf.Root.AcroForm.Fields] == [("port", "The port")]
        assert [one.Subtype for one in pdf.pages[0].Annots] == [Name.Widget, Name.Link]


def test_fields_of_other_pages_stay_behind_and_those_of_other_files_apart(ocr, tmp_path):
    pdf = book()
    root = pdf.make_indirect(Dictionary(T="form", Kids=[]))
    for page, value in zip(pdf.pages, ["first", "private", "private"], strict=True):
        widget = Dictionary(Subtype=Name.Widget, FT=Name.Tx, T=value, V=value, Rect=[0, 0, 1, 1])
        page.Annots = [pdf.make_indirect(widget)]
        page.Annots[0].Parent = root
        root.Kids.append(page.Annots[0])
    pdf.Root.AcroForm = Dictionary(Fields=[root])
    for name in "ab":
        pdf.save(tmp_path / f"{name}.pdf")
    ocr(tmp_path / "a.pdf", tmp_path / "b.pdf", "--pages=1", "-o", out := tmp_path / "out.pdf")
    assert b"private" not in out.read_bytes()
    with pikepdf.open(out, attempt_recovery=False) as copy:
        fields = [(field.T, [kid.V for kid in field.Kids]) for field in copy.Root.AcroForm.Fields]
        assert fields == [("form", ["first"]), ("form_2", ["first"])]


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_hidden_layer_stays_hidden_behind_another_file(ocr, tmp_path, is_listed):
    for name in "ab":
        pdf = book()
        layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Ink"))
        view = Dictionary(OFF=Array([layer])) if is_listed else Dictionary(BaseState=Name.OFF)
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=view)
        pdf.Root.Pages.Resources.Properties = Dictionary(Ink=layer)
        pdf.pages[0].contents_add(b" /OC /Ink BDC 0 0 300 300 re f EMC")
        pdf.save(tmp_path / f"{name}.pdf")
    ocr(tmp_path / "a.pdf", tmp_path / "b.pdf", "--pages=1", "-o", out := tmp_path / "out.pdf")
    assert out.read_bytes().count(jpeg_of(TEXTS[0])) == 2
    assert all(np.array_equal(looks(out, page), looks(tmp_path / "a.pdf")) for page in (0, 1))


def test_a_page_whose_text_is_not_used_keeps_its_look_and_its_links(ocr, tmp_path):
    canvas = Canvas(str(source := tmp_path / "in.pdf"))
    canvas.setPageRotation(180)
    canvas.setFontSize(30)
    canvas.drawString(100, 600, TEXTS[0])
    canvas.linkURL("https://example.com/", (0, 0, 9, 9))
    canvas.save()
    ocr(source, "--no-own-text", "-o", out := tmp_path / "out.pdf")
    assert texts_in(out) == TEXTS[:1]
    inks = [
        np.argwhere(look < 128).mean(axis=0) for look in (looks(out), looks(source)[::-1, ::-1])
    ]
    assert inks[0] == pytest.approx(inks[1], abs=2)
    with pikepdf.open(out, attempt_recovery=False) as pdf:
        assert pdf.pages[0].Annots[0].A.URI == "https://example.com/"


def test_and_its_notes_and_fields_stay_apart_from_its_picture(ocr, tmp_path):
    canvas = Canvas(str(source := tmp_path / "in.pdf"))
    canvas.drawString(80, 700, TEXTS[0])
    canvas.acroForm.textfield(name="vessel", value="Morning Star", x=80, y=400)
    canvas.textAnnotation("A note", Rect=(80, 200, 110, 230))
    canvas.save()
    ocr(source, "--no-own-text", "-o", out := tmp_path / "out.pdf")
    with pikepdf.open(out, attempt_recovery=False) as pdf:
        assert [one.Subtype for one in pdf.pages[0].Annots] == [Name.Widget, Name.Text]
        assert [field.V for field in pdf.Root.AcroForm.Fields] == ["Morning Star"]
        scan = np.asarray(pikepdf.PdfImage(pdf.pages[0].Resources.XObject.Scan).as_pil_image())
    above, below = np.array_split(scan, [len(scan) // 4])
    assert above.min() < 50 and below.min() == 255


def test_pages_that_inherit_their_resources_keep_them(read, ocr, tmp_path):
    def hand_up(pdf):
        pdf.Root.Pages.Resources = Dictionary(Font=pdf.pages[0].Resources.Font)
        for page in pdf.pages:
            del page.obj["/Resources"]

    path = rewritten(tmp_path / "file.pdf", text_by_fpdf, hand_up)
    assert path.read_bytes().count(b"/Resources") == 1
    ocr(path, "-o", copy := tmp_path / "copy.pdf")
    for lines in ([record["lines"] for record in read(file)] for file in (path, copy)):
        assert [(line["text"], line["confidence"]) for (line,) in lines] == [
            (text, 1) for text in TEXTS
        ]
