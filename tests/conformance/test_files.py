"""Skiff loads each layout of files that Paddle writes."""

import shutil

import pytest

from harness.arrays import load_outputs
from harness.compare import assert_agree
from harness.formats import Format

PROPERTIES = {
    "count": -(2**40),
    "labels": ["a", "b"],
    "means": [0.5, -1.0],
    "rate": 0.25,
    "sizes": [4, 3],
    "title": "étiquette",
}
SEVERAL_FUNCTIONS = ["own_weights", "combined", "no_forward", "no_forward_combined"]


def assert_runs(skiff, model, folder, function, *options):
    outputs = skiff.run(model, folder / "inputs", *options)
    assert_agree(outputs, load_outputs(folder / "expected" / function))


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("layout", SEVERAL_FUNCTIONS)
def test_functions_and_properties(oracle, skiff, layout, format):
    folder = oracle.layout(layout, format)
    functions = sorted(path.name for path in (folder / "expected").iterdir())
    programs = sorted((folder / "files").glob(f"*{format.suffix}"))
    assert len(programs) == len(functions)

    for model in (folder / "files", folder / "files/model", *programs):
        summary = skiff.query("inspect", str(model))
        assert summary["functions"] == functions
        assert summary["properties"] == (PROPERTIES if layout.endswith("combined") else {})
        named = model.stem.split(".")[-1] if model in programs else functions[0]
        assert_runs(skiff, model, folder, "forward" if named == "model" else named)
    for function in functions:
        assert_runs(skiff, folder / "files/model", folder, function, "--function", function)


def test_functions_need_only_the_shared_weights(oracle, skiff, tmp_path):
    folder = oracle.layout("combined", Format.PIR)
    without_own = shutil.ignore_patterns("model.*.pdiparams")
    files = shutil.copytree(folder / "files", tmp_path / "files", ignore=without_own)
    for function in ("forward", "hidden", "scaled", "tags"):
        assert_runs(skiff, files, folder, function, "--function", function)


@pytest.mark.parametrize(
    ("layout", "format"),
    [
        ("separate_parameters", Format.PIR),
        ("float16", Format.PDMODEL),
        ("vocabulary", Format.PDMODEL),
    ],
)
def test_weights(oracle, skiff, layout, format):
    folder = oracle.layout(layout, format)
    (program,) = (folder / "files").glob(f"*{format.suffix}")
    for model in (folder / "files", folder / "files/model", program):
        assert_runs(skiff, model, folder, "forward")
