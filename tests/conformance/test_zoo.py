"""Skiff gives Paddle's answer on published models."""

import itertools

import pytest

from harness.arrays import load_inputs, load_outputs
from harness.compare import TOLERANCE, assert_agree, relative_error
from harness.zoo import Zoo, synthetic_images, tiled_to

# Each model's samples, and one more shape, to which the first sample is cropped or repeated.
TRAINED = {
    "ppocrv3_det_ch": (["receipt", "sheet"], (2, 3, 160, 96)),
    "ppocr_v2.0_det": (["receipt", "sheet"], (2, 3, 160, 96)),
    "ppocr_v2.0_cls": (["upright_and_flipped"], (3, 3, 32, 100)),
    "ppocr_v2.0_rec_en_number": (["word", "batch_of_wide"], (3, 3, 32, 57)),
    "ppocr_v2.0_rec_japan": (["word"], (2, 3, 32, 172)),
    "pphumanseg_lite_portrait": (["street"], (2, 3, 97, 131)),
    "pplcnet_x0_25_textline_ori": (["upright_and_flipped"], (1, 3, 80, 160)),
}
# The samples come with OpenVINO's outputs, except for pplcnet_x0_25_textline_ori. Those for
# ppocr_v2.0_cls are not Paddle's: OpenVINO cut a pooling window to fit the declared input size.
RECORDED = [m for m in TRAINED if m not in ("pplcnet_x0_25_textline_ori", "ppocr_v2.0_cls")]
# Each model's input, and its shapes.
SEEDED = {
    "ppocrv4_mobile_det": ("x", [(1, 3, 160, 224), (2, 3, 96, 64)]),
    "ppocrv4_mobile_rec": ("x", [(1, 3, 48, 320), (2, 3, 48, 104)]),
    "pir_ppocrv5_mobile_det": ("x", [(1, 3, 160, 224), (2, 3, 96, 64)]),
    "pir_ppocrv5_mobile_rec": ("x", [(1, 3, 48, 320), (2, 3, 48, 104)]),
    "mobilenetv2": ("inputs", [(1, 3, 224, 224), (2, 3, 160, 128)]),
    "resnet50": ("inputs", [(1, 3, 224, 224), (2, 3, 160, 128)]),
}


def samples(models):
    return [(model, sample) for model in models for sample in TRAINED[model][0]]


@pytest.fixture(scope="module")
def zoo():
    return Zoo.from_environment() or pytest.skip("SKIFF_MODEL_ZOO is not set")


@pytest.mark.parametrize(("model", "sample"), samples(RECORDED))
def test_trained_model_gives_recorded_outputs(zoo, oracle, skiff, model, sample):
    folder = zoo.sample(model, sample)
    outputs = skiff.run(zoo.model(model, oracle), folder / "inputs")
    assert_agree(outputs, load_outputs(folder / "expected"))


@pytest.mark.parametrize(("model", "sample"), samples(TRAINED))
def test_trained_model_agrees(zoo, oracle, skiff, model, sample, options):
    inputs = load_inputs(zoo.sample(model, sample) / "inputs")
    reference = oracle.run(f"{model}-{sample}", zoo.model(model, oracle), inputs)
    assert_agree(skiff.run(reference.model, reference.inputs, *options), reference.expected)


@pytest.mark.parametrize("model", TRAINED)
def test_trained_model_agrees_at_another_shape(zoo, oracle, skiff, model, options):
    (sample, *_), shape = TRAINED[model]
    photos = load_inputs(zoo.sample(model, sample) / "inputs")
    inputs = {name: tiled_to(shape, photo) for name, photo in photos.items()}
    reference = oracle.run(f"{model}-tiled", zoo.model(model, oracle), inputs)
    assert_agree(skiff.run(reference.model, reference.inputs, *options), reference.expected)


def test_recogniser_reads_a_word(zoo, oracle, skiff):
    name = "ppocr_v2.0_rec_en_number"
    model = zoo.model(name, oracle)
    alphabet = ["", *model.with_name("en_dict.txt").read_text().splitlines(), " "]
    (scores,) = skiff.run(model, zoo.sample(name, "word") / "inputs")
    assert "".join(alphabet[best] for best, _ in itertools.groupby(scores[0].argmax(-1))) == "JOINT"


def seeded_reference(zoo, oracle, model, *, shape, probed, seed=0):
    input_name, shapes = SEEDED[model]
    program = zoo.model(model, oracle)
    if probed:
        program = oracle.with_probes(model, program)
    inputs = {input_name: synthetic_images(shapes[shape], seed)}
    return oracle.run(f"{model}-{shape}-{probed}-{seed}", program, inputs)


# A probe keeps its tensor from being fused away, so the model also runs as published.
@pytest.mark.parametrize("probed", [False, True], ids=["published", "probed"])
@pytest.mark.parametrize("shape", [0, 1], ids=["usual_shape", "other_shape"])
@pytest.mark.parametrize("model", SEEDED)
def test_seeded_model_agrees(zoo, oracle, skiff, model, shape, probed, options):
    reference = seeded_reference(zoo, oracle, model, shape=shape, probed=probed)
    assert_agree(skiff.run(reference.model, reference.inputs, *options), reference.expected)


@pytest.mark.parametrize("model", SEEDED)
def test_seeded_model_depends_on_its_input(zoo, oracle, model):
    """If the signal died or saturated, a wrong runtime could agree with Paddle."""
    first, second = (
        seeded_reference(zoo, oracle, model, shape=0, probed=True, seed=seed).expected
        for seed in (0, 1)
    )
    movements = [relative_error(*pair) for pair in zip(second, first, strict=True)]
    assert min(movements) > 100 * TOLERANCE, movements
