"""Skiff gives Paddle's answer for every case under cases/, and the cases reach every op."""

import pytest

from harness.catalog import all_cases
from harness.compare import assert_agree

# The families whose graphs have independent branches.
BRANCHING = {"control_flow", "random_graphs"}


@pytest.mark.parametrize(("case", "format"), all_cases(), ids=str)
def test_agrees(oracle, skiff, case, format, options):
    reference = oracle.export(case, format)
    print(f"The model, its inputs and Paddle's outputs are in {reference.folder}")
    run = skiff.run_on_both_engines if case.family.stem in BRANCHING else skiff.run
    assert_agree(run(reference.model, reference.inputs, *options), reference.expected)


def test_every_op_is_reached(oracle, skiff):
    unreached = {op["name"] for op in skiff.query("ops")}
    assert unreached, "skiff lists no ops"
    # Exporting a case would prune these, so test_combine.py runs them in programs of its own.
    unreached -= {"save_combine", "load_combine"}
    for case, format in all_cases():
        model = oracle.export(case, format).model
        unreached -= {op["schema"] for op in skiff.query("inspect", str(model))["ops"]}
    assert not unreached, f"no case reaches {', '.join(sorted(unreached))}"
