"""Each case, converted to the other format, gives the same answer in Paddle and in Skiff."""

import pytest

from harness.catalog import all_cases
from harness.compare import assert_agree
from harness.conversion import exception_for
from harness.engine import EngineError


@pytest.mark.parametrize(("case", "format"), all_cases(), ids=str)
def test_converted_case_agrees(oracle, skiff, case, format, tmp_path):
    reference = oracle.export(case, format)
    print(f"The model, its inputs and Paddle's outputs are in {reference.folder}")
    exception = exception_for(case, format.other)
    if exception and exception.refused:
        with pytest.raises(EngineError, match=f"cannot express .*{exception.refused}"):
            skiff.convert(reference.model, format.other, tmp_path)
        return
    converted = skiff.convert(reference.model, format.other, tmp_path)
    assert_agree(skiff.run(converted, reference.inputs), reference.expected)
    if exception:
        pytest.skip(f"only Skiff runs it: {exception.reason}")
    assert_agree(oracle.rerun(converted, reference.inputs), reference.expected)
