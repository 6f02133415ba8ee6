"""Each case, converted to the other format, gives the same answer in Paddle and in Skiff."""

import pytest

from harness.catalog import all_cases
from harness.compare import assert_agree
from harness.conversion import ONLY_SKIFF_RUNS, REFUSED, entry_for
from harness.engine import EngineError


@pytest.mark.parametrize(("case", "format"), all_cases(), ids=str)
def test_converted_case_agrees(oracle, skiff, case, format, tmp_path):
    reference = oracle.export(case, format)
    print(f"The model, its inputs and Paddle's outputs are in {reference.folder}")
    if op := entry_for(REFUSED, case, format):
        with pytest.raises(EngineError, match=f"cannot express .*{op}"):
            skiff.convert(reference.model, format.other, tmp_path)
        assert not list(tmp_path.iterdir())
        return
    converted = skiff.convert(reference.model, format.other, tmp_path)
    assert_agree(skiff.run(converted, reference.inputs), reference.expected)
    if reason := entry_for(ONLY_SKIFF_RUNS, case, format):
        pytest.skip(f"only Skiff runs it: {reason}")
    assert_agree(oracle.rerun(converted, reference.inputs), reference.expected)
    if (weights := reference.model.with_suffix(".pdiparams")).exists():
        assert weights.read_bytes() in converted.with_suffix(".pdiparams").read_bytes()
