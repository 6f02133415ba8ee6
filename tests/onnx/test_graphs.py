"""Loops, branches, functions and narrow dtypes agree with ONNX Runtime."""

import numpy as np
import onnx
import pytest

from harness.compare import assert_agree
from harness.onnx_runtime import answers, check

X = np.random.default_rng(0).uniform(-1, 1, (5, 3)).astype(np.float32)


@pytest.fixture
def parse(tmp_path):
    def parse(text):
        header = '<ir_version: 10, opset_import: ["": 21, "local": 1]>'
        onnx.save(onnx.parser.parse_model(header + text), tmp_path / "model.onnx")
        return tmp_path / "model.onnx"

    return parse


BRANCH_IN_LOOP = """
g (float[n, 3] x, int64 count) => (float[m, 3] grown, float[k] sums) <float limit = {40}> {
  go = Constant <value = bool {1}> ()
  grown, sums = Loop (count, go, x) <body = b (int64 i, bool on, float[p, 3] rows)
                                          => (bool more, float[q, 3] next, float sum) {
    sum = ReduceSumSquare <keepdims = 0> (rows)
    more = Less (sum, limit)
    two = Constant <value = int64 {2}> ()
    rest = Mod (i, two)
    odd = Cast <to = 9> (rest)
    next = If (odd) <then_branch = t () => (float[r, 3] a) { a = Concat <axis = 0> (rows, x) },
                     else_branch = e () => (float[r, 3] c) { c = Add (rows, rows) }>
  }>
}"""


@pytest.mark.parametrize("count", [1, 2, 50])
def test_a_loop_with_a_branch_reads_what_is_around_it(skiff, parse, count):
    check(skiff, parse(BRANCH_IN_LOOP), {"x": X, "count": np.array(count)})


def test_a_scan_runs_backward_along_another_axis(skiff, parse):
    text = """
    g (float[5] first, float[5, n] x) => (float[5] last, float[5, n] all) {
      last, all = Scan (first, x) <
          num_scan_inputs = 1, scan_input_axes = [1], scan_input_directions = [1],
          scan_output_axes = [1],
          body = b (float[5] state, float[5] column) => (float[5] next, float[5] copy) {
            sum = Add (state, column)
            next = Tanh (sum)
            copy = Identity (next)
          }>
    }"""
    check(skiff, parse(text), {"first": X[:, 0], "x": X})


def test_a_sequence_grows_in_a_loop(skiff, parse):
    text = """
    g (float[n, 3] x) => (float[n, m] y) <int64 count = {3}, bool go = {1}> {
      empty = SequenceEmpty ()
      parts = Loop (count, go, empty) <body = b (int64 i, bool on, seq(float[n, 3]) before)
                                              => (bool more, seq(float[n, 3]) after) {
        more = Identity (on)
        factor = Cast <to = 1> (i)
        part = Mul (x, factor)
        after = SequenceInsert (before, part)
      }>
      y = ConcatFromSequence <axis = 1> (parts)
    }"""
    check(skiff, parse(text), {"x": X})


def test_functions_pass_on_their_attributes(skiff, parse):
    text = """
    g (float[n, 3] x) => (float[n, 3] y) { y = local.twice <slope = 0.3> (x) }
    <domain: "local", opset_import: ["": 21, "local": 1]>
    twice <slope> (x) => (y) {
      h = local.once <leak: float = @slope> (x)
      y = local.once (h)
    }
    <domain: "local", opset_import: ["": 21]>
    once <leak: float = 0.5> (x) => (y) { y = LeakyRelu <alpha: float = @leak> (x) }"""
    (y,) = skiff.run_on(parse(text), {"x": X})
    assert_agree([y], [np.where(X < 0, X * np.float32(0.15), X)])


def test_weights_may_be_float16_or_int4(skiff, parse):
    text = """
    g (float[n, 3] x) => (float[n, 2] y)
        <float16[3, 2] w = {15360, 49152, 14336, 0, 16896, 47104},
         int4[2] levels = {121}, float unit = {0.25}> {
      wide = Cast <to = 1> (w)
      product = MatMul (x, wide)
      bias = DequantizeLinear (levels, unit)
      y = Add (product, bias)
    }"""
    check(skiff, parse(text), {"x": X})


def test_a_float16_model_is_rounded_only_at_its_end(skiff, parse):
    text = """
    g (TYPE[n, 3] x) => (TYPE[n, n] y) {
      t = Transpose (x)
      scores = MatMul (x, t)
      y = Softmax (scores)
    }"""
    x = X.astype(np.float16)
    (wide,) = answers(parse(text.replace("TYPE", "float")), {"x": x.astype(np.float32)})
    got = skiff.run_on(parse(text.replace("TYPE", "float16")), {"x": x})
    assert_agree(got, [wide.astype(np.float16)])


def test_a_float16_layer_norm_does_not_overflow(skiff, parse):
    text = """
    g (float16[n, 4] x) => (float16[n, 4] y) <int64[1] last = {-1}> {
      mean = ReduceMean (x, last)
      centred = Sub (x, mean)
      squares = Mul (centred, centred)
      variance = ReduceMean (squares, last)
      deviation = Sqrt (variance)
      y = Div (centred, deviation)
    }"""
    got = skiff.run_on(parse(text), {"x": np.float16([[400, -400, 0, 0]])})
    assert_agree(got, [np.float16([[2**0.5, -(2**0.5), 0, 0]])])
