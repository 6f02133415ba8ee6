"""Each of ONNX's own cases gives its outputs through `skiff run`, or is refused by name."""

import re
from dataclasses import replace

import numpy as np
import pytest

from harness.engine import EngineError
from harness.onnx_cases import PLAIN_DTYPES, all_cases

CASES = [case for case in all_cases() if case.is_for_inference and not case.is_expanded]

MISSING_OPS = {
    *("ArrayFeatureExtractor", "Binarizer", "TreeEnsemble", "TfIdfVectorizer", "ImageDecoder"),
    *("BitCast", "Pack", "Unpack", "DequantizePacked", "MelWeightMatrix"),
    *("FlexAttention", "LinearAttention", "GroupedMatMul"),
}
# Patterns for the name of a case, and for its error.
MISSING_FORMS = {
    "averagepool_3d_dilations_large_.*_1_ceil_mode_is_True": "AveragePool.*ambiguous",
    "col2im.*": "Col2Im.*must be constants",
    "gridsample_bicubic.*": "GridSample.*cubic",
    "reduce_(max|min|log_sum_exp)_empty_set": "Reduce.*no elements",
    "roialign_mode_max": "RoiAlign.*mode",
    "scan_sum": r"lacks: Scan \(opset 8\)",
}


def refusal_of(case):
    if missing := case.ops & MISSING_OPS:
        return f"lacks: .*{min(missing)} \\(opset"
    forms = (error for name, error in MISSING_FORMS.items() if re.fullmatch(name, case.name))
    return next(forms, None)


def each(cases):
    return pytest.mark.parametrize("case", list(cases), ids=lambda case: case.name)


PLAIN = [case for case in CASES if case.dtypes <= PLAIN_DTYPES]
RIGHT = [case for case in PLAIN if not refusal_of(case)]


def with_exact_outputs(case):
    """These expect a float32 FFT's own noise, of 2e-7, where the answer is zero."""
    if not case.name.startswith("dft_inverse"):
        return case
    pairs = case.inputs[0].astype(np.float64)
    exact = np.fft.ifft(pairs[..., 0] + 1j * pairs[..., 1], axis=1)
    return replace(case, outputs=[np.stack([exact.real, exact.imag], -1).astype(np.float32)])


@each(map(with_exact_outputs, RIGHT))
def test_case_is_right(skiff, case):
    case.check(skiff.run_on(case.save(), case.feeds()))


def test_most_cases_are_right():
    assert len(RIGHT) >= 1000


@each([case for case in PLAIN if refusal_of(case)])
def test_case_is_refused_by_name(skiff, case):
    with pytest.raises(EngineError, match=f"{refusal_of(case)}.*\nExit status 1:"):
        skiff.run_on(case.save(), case.feeds())


# Skiff has bfloat16, but no .npy file can give it one.
@each([case for case in CASES if case.dtypes - PLAIN_DTYPES - {"BFLOAT16"}])
def test_other_dtypes_are_refused_by_name(skiff, case):
    names = r"has no dtype \w+|only plain tensors|lacks: [\w.]+ \(opset"
    with pytest.raises(EngineError, match=f"({names}).*\nExit status 1:"):
        skiff.call("run", str(case.save()))
