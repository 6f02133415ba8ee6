"""Skiff and Paddle run the same programs, which read and write combined files."""

import struct
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from harness.arrays import Array, Inputs, Ragged
from harness.combine import VOCABULARY, Program, Variable
from harness.compare import assert_agree
from harness.engine import Engine, EngineError
from harness.formats import Format
from harness.oracle import Oracle, Reference

ALLOW = "--allow-file-access"
DTYPES = ["float32", "float64", "float16", "int64", "int32", "int16", "int8", "uint8", "bool"]
TOKENS = {"[CLS]": 0, "skiff": 7, "模型": 2**31 - 1, "🚤": -1}


def values(*shape: int, dtype: str = "float32") -> Array:
    return np.random.default_rng(len(shape)).uniform(0, 100, shape).astype(dtype)


EVERY_DTYPE = {dtype: values(2, 3, dtype=dtype) for dtype in DTYPES}
SHAPES = {"lone": values(), "long": values(300_000), "deep": values(1, 2, 1, 2, 130, 1, 2)}
RAGGED: Inputs = {
    "words": Ragged(values(5, 2), [[0, 2, 2, 5]]),
    "plain": values(5, dtype="int64"),
    "sentences": Ragged(values(4, dtype="int32"), [[0, 1, 3], [0, 1, 3, 4]]),
}


def declare(inputs: Inputs) -> list[Variable]:
    return [
        Variable(name, value.rows.dtype.name, value.rows.ndim, len(value.lod))
        if isinstance(value, Ragged)
        else Variable(name, value.dtype.name, value.ndim)
        for name, value in inputs.items()
    ]


def encode(vocabulary: dict[str, int]) -> bytes:
    entries = [(token.encode(), id) for token, id in vocabulary.items()]
    return struct.pack("<Q", len(entries)) + b"".join(
        struct.pack(f"<Q{len(token)}si", len(token), token, id) for token, id in entries
    )


def decode(record: bytes) -> dict[str, int]:
    vocabulary, at = {}, 8
    for _ in range(*struct.unpack_from("<Q", record)):
        (length,) = struct.unpack_from("<Q", record, at)
        token, id = struct.unpack_from(f"<{length}si", record, at + 8)
        vocabulary[token.decode()] = id
        at += 12 + length
    assert at == len(record)
    return vocabulary


@dataclass
class Pair:
    """Runs programs in either engine. They load from one file, and save to another."""

    oracle: Oracle
    skiff: Engine
    folder: Path
    format: Format

    def export(self, variables, inputs=None, source=None, **attributes) -> Reference:
        """Paddle also runs the program. It saves unless `file_path` is None."""
        load = {}
        if source is not None:
            (self.folder / "source").write_bytes(source)
            load = {"file_path": str(self.folder / "source")}
            load["load_as_fp16"] = attributes.pop("load_as_fp16", False)
        save = {"file_path": str(self.saved), **attributes}
        program = Program(variables, load, save if save["file_path"] else {})
        return self.oracle.combine(program, inputs or {}, self.format, self.folder / "model")

    def run(self, *arguments, **keywords) -> tuple[bytes, bytes]:
        """Compares the outputs, and returns the files that Skiff and Paddle saved."""
        reference = self.export(*arguments, **keywords)
        paddles = self.take_saved()
        self.compare(reference)
        return self.take_saved(), paddles

    def compare(self, reference: Reference) -> None:
        got = self.skiff.run(reference.model, reference.inputs, ALLOW)
        assert_agree(got, reference.expected, tolerance=0)

    @property
    def saved(self) -> Path:
        return self.folder / "new" / "saved"

    def take_saved(self) -> bytes:
        contents = self.saved.read_bytes()
        self.saved.unlink()
        self.saved.parent.rmdir()
        return contents


@pytest.fixture(params=Format)
def pair(request, oracle, skiff, tmp_path):
    return Pair(oracle, skiff, tmp_path, request.param)


def only(format):
    return pytest.mark.parametrize("pair", [format], indirect=True)


@pytest.mark.parametrize("inputs", [EVERY_DTYPE, SHAPES], ids=["dtypes", "shapes"])
def test_tensors_go_both_ways(pair, inputs):
    ours, paddles = pair.run(declare(inputs), inputs)
    assert ours == paddles
    assert pair.run(declare(inputs), source=paddles) == (paddles, paddles)


@only(Format.PDMODEL)
def test_lod_goes_both_ways(pair):
    ours, paddles = pair.run(declare(RAGGED), RAGGED)
    assert ours == paddles
    assert struct.pack("<4Q", 0, 2, 2, 5) in paddles
    assert pair.run(declare(RAGGED), source=paddles) == (paddles, paddles)


def test_float16_goes_both_ways(pair):
    inputs = {"narrow": values(300_000), "wide": values(7, dtype="float64")}
    inputs["special"] = np.array([np.inf, -np.inf, -0.0, 65504, 2**-24], "float32")
    if pair.format is Format.PDMODEL:  # Paddle 2.6 truncates, where 3.3 and Skiff round.
        inputs = {name: x.astype("float16").astype(x.dtype) for name, x in inputs.items()}
    _, full = pair.run(declare(inputs), inputs)
    ours, halved = pair.run(declare(inputs), inputs, save_as_fp16=True)
    assert ours == halved
    halves = [Variable(name, "float16", 1) for name in inputs]
    pair.compare(pair.export(halves, source=halved, file_path=None))
    assert pair.run(halves, source=full, load_as_fp16=True) == (halved, halved)


@only(Format.PIR)
def test_float16_spares_integers_where_paddle_does_not(pair):
    inputs = {"ids": np.array([2049], "int64")}
    ours, paddles = pair.run(declare(inputs), inputs, save_as_fp16=True)
    assert paddles.endswith(np.float16(2048).tobytes())
    assert ours == pair.run(declare(inputs), inputs)[1]


def test_float16_overflow_is_an_error_where_paddle_stores_infinity(pair):
    inputs = {"x": np.array([1, 1e6], "float32")}
    reference = pair.export(declare(inputs), inputs, save_as_fp16=True)
    paddles = pair.saved.read_bytes()
    assert paddles.endswith(np.float16(np.inf).tobytes())
    with pytest.raises(EngineError, match=r"float32\[2\].*1e\+06.*too large for float16"):
        pair.compare(reference)
    assert pair.take_saved() == paddles


def test_overwriting_can_be_refused(pair):
    reference = pair.export(declare(SHAPES), SHAPES, overwrite=False)
    with pytest.raises(EngineError, match="exists"):
        pair.compare(reference)


@only(Format.PDMODEL)
def test_vocabularies_go_both_ways(pair):
    variables = [Variable("tokens", VOCABULARY)]
    _, paddles = pair.run(variables, source=encode(TOKENS))
    ours, _ = pair.run(variables, source=paddles)
    _, paddles_again = pair.run(variables, source=ours)
    assert decode(ours) == decode(paddles_again) == TOKENS


@only(Format.PDMODEL)
def test_vocabularies_load_among_tensors(pair):
    _, tensors = pair.run(declare(RAGGED), RAGGED)
    variables = [Variable("tokens", VOCABULARY), *declare(RAGGED)]
    pair.compare(pair.export(variables, source=encode(TOKENS) + tensors, file_path=None))


@only(Format.PDMODEL)
def test_tokens_stay_as_they_are_where_paddle_decomposes_them(pair):
    tokens = {"café": 1, "한": 2}
    ours, paddles = pair.run([Variable("tokens", VOCABULARY)], source=encode(tokens))
    assert decode(ours) == tokens
    assert decode(paddles) == {unicodedata.normalize("NFD", t): id for t, id in tokens.items()}


def test_file_access_must_be_allowed(pair):
    _, source = pair.run(declare(SHAPES), SHAPES)
    for op, arguments in {"save": {"inputs": SHAPES}, "load": {"source": source}}.items():
        reference = pair.export(declare(SHAPES), **arguments)
        pair.take_saved()
        with pytest.raises(EngineError, match=f"{op}_combine.*allow_file_access"):
            pair.skiff.run(reference.model, reference.inputs)
        assert not pair.saved.exists()
