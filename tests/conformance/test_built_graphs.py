"""Paddle loads the graphs that Java and C# build and save, and gives the same answers."""

import pytest

from harness.arrays import load_inputs, load_outputs
from harness.compare import assert_agree
from harness.examples import DEMO, run_example
from harness.formats import Format, program_in


@pytest.fixture(params=["java", "csharp"])
def language(request):
    return request.param


@pytest.fixture(params=Format, ids=lambda format: f"calling_{format}")
def called(request):
    """The format of the demo's model, which the graph calls."""
    return request.param


@pytest.fixture
def saved(language, called, tmp_path):
    """A folder with the graph in each format, and with its inputs and outputs."""
    run_example(language, "SaveGraph", DEMO / called, DEMO / "images.npy", tmp_path)
    return tmp_path


@pytest.mark.parametrize("format", Format)
def test_paddle_agrees_with_a_built_graph(oracle, language, called, saved, format):
    name = f"built-{language}-{called}-{format}"
    reference = oracle.run(name, program_in(saved / format), load_inputs(saved / "inputs"))
    assert Format.of(reference.model) is format
    assert_agree(load_outputs(saved / "outputs"), reference.expected)
