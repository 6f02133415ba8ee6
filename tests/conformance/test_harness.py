"""The suite can fail: it notices wrong answers, and cases that Paddle cannot export."""

from contextlib import closing
from math import inf, nan

import numpy as np
import pytest

from harness.catalog import load_family
from harness.compare import assert_agree
from harness.formats import Format
from harness.oracle import Oracle
from harness.ranking import in_order_of
from harness.worker_process import PaddleError

DISAGREEMENTS = {
    "value": ([1.0, 1.0003], [1.0, 1.0]),
    "tiny_value": ([2e-200], [1e-200]),
    "huge_value": ([2e200], [1e200]),
    "zero": ([1e-30], [0.0]),
    "beside_nan": ([nan, 2.0], [nan, 1.0]),
    "extra_nan": ([nan, 1.0], [1.0, 1.0]),
    "missing_nan": ([1.0, 1.0], [nan, 1.0]),
    "sign_of_infinity": ([inf], [-inf]),
    "infinity_for_nan": ([inf], [nan]),
    "integer": ([2**60 + 1], [2**60]),
    "boolean": (True, False),
    "dtype": (np.float32(1), np.float64(1)),
    "rank": ([1.0], 1.0),
    "empty_shape": (np.zeros((0, 2)), np.zeros((2, 0))),
}
FAMILY = """
import os
from harness.dsl import case, given, paddle
case("good", paddle.add, given([1, 2]), given([{addend}]).stored())
case("refused", paddle.reshape, given([1, 2]), [3])
case("fatal", os._exit, 7)
"""


@pytest.mark.parametrize("name", DISAGREEMENTS)
def test_comparison_rejects(name):
    got, want = map(np.asarray, DISAGREEMENTS[name])
    assert_agree([want], [want])
    with pytest.raises(AssertionError, match="output 1"):
        assert_agree([want, got], [want, want])


def test_comparison_allows_rounding_but_no_missing_output():
    want = np.array([1, nan, -inf], np.float32)
    assert_agree([want * 1.00005], [want])
    with pytest.raises(AssertionError, match="got 1 outputs, want 2"):
        assert_agree([want], [want, want])


def test_row_matching_undoes_a_swap_but_not_a_repeat():
    want = np.arange(8.0).reshape(4, 2)
    assert_agree([in_order_of(want, want[[0, 2, 1, 3]])], [want])
    with pytest.raises(AssertionError, match="output 0"):
        assert_agree([in_order_of(want, want[[0, 2, 2, 3]])], [want])


def write_family(folder, source):
    folder.mkdir()
    (folder / "family.py").write_text(source)
    return load_family(folder / "family.py")


def test_duplicate_name_is_refused(tmp_path):
    with pytest.raises(ValueError, match="declares good twice"):
        write_family(tmp_path / "cases", FAMILY.format(addend=1) * 2)


@pytest.mark.parametrize("format", Format)
def test_oracle_reports_failures_and_follows_edits(tmp_path, format):
    cases = write_family(tmp_path / "cases", FAMILY.format(addend=10))
    edited = write_family(tmp_path / "edited", FAMILY.format(addend=20))
    with closing(Oracle(tmp_path / "cache")) as oracle:
        with pytest.raises(PaddleError, match="died with status 7"):
            oracle.export(cases["fatal"], format)
        for _ in range(2):  # The first failure must leave nothing in the cache.
            with pytest.raises(PaddleError, match="shape"):
                oracle.export(cases["refused"], format)
        assert oracle.export(cases["good"], format).expected[0].tolist() == [11, 12]
        assert oracle.export(edited["good"], format).expected[0].tolist() == [21, 22]
