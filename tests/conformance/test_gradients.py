"""Skiff's gradients are Paddle's, and so are the models that it fine-tunes and its plug-in's op."""

import re
from pathlib import Path

import numpy as np
import pytest

from harness.arrays import load_outputs
from harness.catalog import all_cases, load_family
from harness.compare import assert_agree
from harness.engine import Engine, EngineError
from harness.examples import DEMO, run_example
from harness.formats import Format, program_in

FAMILIES = Path(__file__).with_name("gradients")
CUSTOM = load_family(FAMILIES / "custom_op.py")["decayed_sum"]


@pytest.fixture(scope="module")
def plugin(skiff):
    return str(Path(skiff.command[0]).parents[1] / "lib/libmy_ops.so")


@pytest.mark.parametrize(("case", "format"), all_cases(FAMILIES), ids=str)
def test_gradients_agree(oracle, skiff, plugin, case, format, tmp_path):
    reference = oracle.export(case, format, "gradients")
    print(f"The model, its inputs and Paddle's gradients are in {reference.folder}")
    Engine("Skiff", [f"{skiff.command[0]}_gradients"]).call(
        *map(str, (reference.model, reference.inputs, tmp_path, plugin))
    )
    assert_agree(load_outputs(tmp_path), reference.expected)


def test_every_gradient_is_reached(oracle, skiff):
    kinds = ("declared", "from its formula", "that of a view")
    unreached = {op["name"] for op in skiff.query("ops") if op["gradient"] in kinds}
    assert unreached, "skiff lists no gradients"
    # Paddle has none for these.
    unreached -= {"floor_divide", "increment", "trunc_divide"}
    for case, format in all_cases(FAMILIES):
        model = oracle.export(case, format, "gradients").model
        unreached -= {op["schema"] for op in skiff.query("inspect", str(model))["ops"]}
    assert not unreached, f"no case reaches {', '.join(sorted(unreached))}"


@pytest.mark.parametrize("format", Format)
def test_custom_op_needs_its_plugin(oracle, skiff, plugin, format, tmp_path):
    exported = oracle.export(CUSTOM, format)
    with pytest.raises(EngineError, match=r"lacks: decayed_sum\. .*--plugin"):
        skiff.run(exported.model, exported.inputs)
    assert_agree(skiff.run(exported.model, exported.inputs, "--plugin", plugin), exported.expected)

    converted = skiff.convert(exported.model, format.other, tmp_path, "--plugin", plugin)
    assert_agree(oracle.rerun(converted, exported.inputs, "run_custom"), exported.expected)


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("language", ["java", "csharp"])
def test_paddle_agrees_with_a_fine_tuned_model(oracle, skiff, language, format, tmp_path):
    images, labels = DEMO / "images.npy", DEMO / "labels.npy"
    printed = run_example(language, "FineTune", DEMO / format, images, labels, tmp_path / "tuned")
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", printed)]
    assert losses == sorted(losses, reverse=True) and losses[-1] < losses[0] / 10

    mirrored = {"image": np.load(images)[..., ::-1]}
    reference = oracle.run(f"tuned-{language}-{format}", program_in(tmp_path), mirrored)
    assert_agree(skiff.run(reference.model, reference.inputs), reference.expected)
    assert reference.expected[0].argmax(1).tolist() == np.load(labels).tolist()
