"""Usage: fuzz_seeds.py TARGET OUTPUT FOLDER...

Writes OUTPUT/seeds/ and OUTPUT/dictionary for a fuzz target, from the files under the folders.
"""

import hashlib
import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

SUFFIXES = {
    "pdmodel": ".pdmodel",
    "json": ".json",
    "onnx": ".onnx",
    "weights": ".pdiparams",
    "meta": ".meta",
    "npy": ".npy",
    "image": ".[gjptw][einp][bfg]*",
    "pdf": ".pdf",
}
MOST_BYTES = 40_000
# What tests/fuzz/exercise.cc expects between a program and its weights.
SEPARATOR = b"\n--weights--\n"
# Numbers at which arithmetic on sizes goes wrong.
EDGES = [-(2**63), -(2**31), -1, 0, 2**16, 2**31 - 1, 2**32, 2**62, 2**63 - 1]


def field(number: int, contents: bytes) -> bytes:
    return bytes([number << 3 | 2, len(contents)]) + contents


def made_up(target: str) -> list[bytes]:
    """Seeds of the kinds that the demo model lacks."""
    if target == "weights":
        return [struct.pack("<QQ5si", 1, 5, b"token", 7)]
    if target == "meta":
        values = [b"\x10\x02\x20\x07", b"\x10\x03" + field(5, b"text"), b"\x10\x07\x40\x01\x40\x02"]
        return [field(1, field(1, b"Net.name") + value) for value in values]
    if target == "image":
        return [
            b"BM" + struct.pack("<8xIIiiHHI20x", 70, 40, 4, 2, 1, bits, coding) + bytes(range(64))
            for bits, coding in [(1, 0), (4, 2), (8, 1), (16, 3), (24, 0), (32, 0)]
        ]
    return []


def found(target: str, folder: Path) -> Iterator[bytes]:
    for path in folder.rglob("*" + SUFFIXES[target]):
        weights = path.with_suffix(".pdiparams")
        parts = [path, weights] if target in ("pdmodel", "json") and weights.exists() else [path]
        if sum(part.stat().st_size for part in parts) <= MOST_BYTES:
            yield SEPARATOR.join(part.read_bytes() for part in parts)


def encodings(target: str, number: int) -> list[bytes]:
    if target in ("json", "npy"):
        return [str(number).encode()]
    bits = number % 2**64
    groups = [bits >> shift & 127 for shift in range(0, max(bits.bit_length(), 1), 7)]
    varint = bytes([*(group | 128 for group in groups[:-1]), groups[-1]])
    return [varint, struct.pack("<q", number)]


def main(target: str, output: Path, folders: list[Path]) -> None:
    (output / "seeds").mkdir(parents=True, exist_ok=True)
    words = {word for number in EDGES for word in encodings(target, number)}
    for seed in [*made_up(target), *(seed for path in folders for seed in found(target, path))]:
        (output / "seeds" / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)
        words.update(re.findall(rb"[A-Za-z][A-Za-z_]{3,30}", seed.partition(SEPARATOR)[0][:9000]))
    lines = ('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in sorted(words))
    (output / "dictionary").write_text("".join(lines))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), [Path(folder) for folder in sys.argv[3:]])
