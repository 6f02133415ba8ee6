"""The kinds of fax that only a PDF has, put together from libtiff's rows. Bits are text."""

from pdf_files import strip_of

MARK = "000000000001"
# T4Options, for group 3 in which a row may be coded by the one above.
MIXED = {292: 1}
# And for that in which each mark ends with a byte.
FILLED = {292: 4}


def bits_of(image, compression, **settings):
    return "".join(f"{byte:08b}" for byte in strip_of(image, compression, **settings))


def marked_rows(image, **settings):
    """Those of group 3, less their marks."""
    return bits_of(image, "group3", **settings).split(MARK)[1:]


def relative_rows(image):
    """Those of group 4, each of which depends only on the one above."""

    def coded(top, bottom):
        bits = bits_of(image.crop((0, top, image.width, bottom)), "group4")
        return bits[: bits.rindex(2 * MARK)]

    return [coded(0, 1)] + [
        coded(y - 1, y + 1).removeprefix(coded(y - 1, y)) for y in range(1, image.height)
    ]


def packed(rows, aligned=False):
    def padded(bits):
        return bits + "0" * (-len(bits) % 8)

    bits = padded("".join(map(padded, rows) if aligned else rows))
    return int(bits, 2).to_bytes(len(bits) // 8)
