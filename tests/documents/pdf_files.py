"""Small PDFs, as several programs write them."""

import io

import fpdf
import img2pdf
import pikepdf
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from harness import pages
from harness.sheet import font

TEXTS = ["Harbour 2048 north", "Invoice 731 paid", "Voyage 96 south"]
IMAGES = [pages.draw([text], 36).image for text in TEXTS]


def encoded(image, kind, **settings):
    image.save(file := io.BytesIO(), kind, **settings)
    return file.getvalue()


def strip_of(image, compression, **settings):
    tiff = encoded(image, "TIFF", compression=compression, strip_size=1 << 30, **settings)
    tags = Image.open(io.BytesIO(tiff)).tag_v2
    return tiff[tags[273][0] :][: tags[279][0]]


def scans_by_pillow(path, images=IMAGES):
    images[0].save(path, save_all=True, append_images=images[1:])


def scans_by_img2pdf(path):
    fax = encoded(IMAGES[2].convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4")
    path.write_bytes(img2pdf.convert([encoded(IMAGES[0], "JPEG"), encoded(IMAGES[1], "PNG"), fax]))


def scans_by_reportlab(path):
    canvas = Canvas(str(path))
    for image in IMAGES:
        canvas.drawImage(ImageReader(image), 50, 600, image.width / 2, image.height / 2)
        canvas.showPage()
    canvas.save()


def text_by_reportlab(path):
    canvas = Canvas(str(path))
    for number, text in enumerate(TEXTS):
        canvas.setPageRotation(90 * number)
        canvas.drawString(100, 400, text)
        canvas.showPage()
    canvas.save()


def text_by_fpdf(path, texts=TEXTS):
    pdf = fpdf.FPDF()
    pdf.add_font("own", fname=font("DejaVuSans", 12).path)
    pdf.set_font("own", size=12)
    for text in texts:
        pdf.add_page()
        pdf.text(30, 100, text)
    pdf.output(path)


def text_by_matplotlib(path):
    with PdfPages(path) as pdf:
        for text in TEXTS:
            (figure := Figure()).text(0.2, 0.5, text, size=14)
            pdf.savefig(figure)


def rewritten(path, write, change=lambda pdf: None, **settings):
    write(path)
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        change(pdf)
        pdf.save(path, **settings)
    return path


def text_by_qpdf(path):
    rewritten(
        path, text_by_fpdf, linearize=True, object_stream_mode=pikepdf.ObjectStreamMode.generate
    )


SCANS = [scans_by_pillow, scans_by_img2pdf, scans_by_reportlab]
TYPED = [text_by_reportlab, text_by_fpdf, text_by_matplotlib, text_by_qpdf]
