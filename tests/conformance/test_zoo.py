"""Skiff gives Paddle's answer on published models."""

import ast
import itertools

import numpy as np
import pytest

from harness.arrays import Ragged, load_inputs, load_outputs
from harness.compare import assert_agree
from harness.formats import Format
from harness.gains import Gains
from harness.ranking import in_order_of
from harness.seeded import Seeded, images
from harness.zoo import Zoo, synthetic_images, tiled_to

# Each model's samples, and one more shape, to which the first sample is cropped or repeated.
TRAINED = {
    "gesture_rec": (["street"], (2, 3, 224, 224)),
    "mtcnn_pnet": (["street"], (2, 3, 31, 45)),
    "mtcnn_rnet": (["street"], (5, 3, 24, 24)),
    "pphumanseg_lite_portrait": (["street"], (2, 3, 97, 131)),
    "pplcnet_x0_25_textline_ori": (["upright_and_flipped"], (1, 3, 80, 160)),
    "ppocr_v2.0_cls": (["upright_and_flipped"], (3, 3, 32, 100)),
    "ppocr_v2.0_cls_quant": (["upright_and_flipped"], (3, 3, 32, 100)),
    "ppocr_v2.0_det": (["receipt", "sheet"], (2, 3, 160, 96)),
    "ppocr_v2.0_rec_en_number": (["word", "batch_of_wide"], (3, 3, 32, 57)),
    "ppocr_v2.0_rec_japan": (["word"], (2, 3, 32, 172)),
    "ppocrv3_det_ch": (["receipt", "sheet"], (2, 3, 160, 96)),
    "ppyolo_tiny_coco": (["street"], (2, 3, 256, 288)),
}
# These samples come with OpenVINO's outputs. So does ppocr_v2.0_cls, but those are not Paddle's:
# OpenVINO cut a pooling window to fit the declared input size.
RECORDED = [
    "pphumanseg_lite_portrait",
    "ppocr_v2.0_det",
    "ppocr_v2.0_rec_en_number",
    "ppocr_v2.0_rec_japan",
    "ppocrv3_det_ch",
]
# Models of ragged text, and how to read each one's vocabulary.
RAGGED = {
    "lac_seg": (
        "word.dic",
        lambda text: dict(row.split("\t")[::-1] for row in text.split("\n")[:-1]),
    ),
    "rumor_lstm": ("dict.txt", ast.literal_eval),
}
SENTENCES = ["今天天气很好我们去公园散步", "好", "北京是中国的首都"]


def assert_detections_agree(got, want):
    """The first output has a row for each box: its class, its score, its corners, and any ranks."""
    assert_agree([got[0][:, 1]], [want[0][:, 1]])  # Only near-ties may have changed places.
    boxes = in_order_of(want[0], got[0], columns=6)
    others = [in_order_of(*pair) for pair in zip(want[1:], got[1:], strict=True)]
    # Column by column, since the corners would drown out the rest.
    assert_agree([*boxes.T[:6], *others], [*want[0].T[:6], *want[1:]])
    # Ranks in reading order come from a sort of their own, in which near-ties can swap too.
    reranked = (boxes[:, 6:] != want[0][:, 6:]).any(axis=1)
    assert reranked.sum() <= 0.03 * len(boxes)


def assert_quantized_agree(got, want):
    """Rounding tips a value over a step of 1/127, and that tips more in each later layer.

    Paddle's own answer moves by 0.02 to 0.03 when one input value moves by one step.
    """
    assert_agree(got, want, tolerance=0.05)


def pages(batch):
    return lambda seed: {
        "image": synthetic_images((batch, 3, 800, 800), seed),
        "im_shape": np.full((batch, 2), 800, np.float32),
        "scale_factor": np.linspace(0.5, 1.5, 2 * batch, dtype=np.float32).reshape(batch, 2),
    }


def tokens(*lengths):
    return lambda seed: {
        "token_ids": np.random.default_rng(seed).integers(
            50_000, size=(len(lengths), max(lengths))
        ),
        "length": np.array(lengths),
    }


DETECTION = images("x", (1, 3, 96, 128), (2, 3, 64, 32))
RECOGNITION = images("x", (1, 3, 48, 320), (2, 3, 48, 104))
CLASSIFICATION = images("inputs", (1, 3, 224, 224), (2, 3, 96, 64))
PAGES = [pages(1), pages(2)]
TABLES = images("x", (1, 3, 128, 128), (2, 3, 64, 96))
SEEDED = {
    "lac_bigru_crf": Seeded([tokens(12), tokens(7, 19, 1)]),
    "mobilenetv2": Seeded(CLASSIFICATION),
    "picodet_layout": Seeded(images("image", (1, 3, 800, 608)), Gains(1.2, 1.2)),
    "pir_ppdoclayout_plus_l": Seeded(PAGES, Gains(1.17, 0.7), compare=assert_detections_agree),
    "pir_pplcnet_x1_0_doc_ori": Seeded(
        images("x", (1, 3, 224, 224), (2, 3, 224, 224)), Gains(1.15, 1.15)
    ),
    "pir_ppocrv4_mobile_rec": Seeded(RECOGNITION),
    "pir_ppocrv5_mobile_det": Seeded(DETECTION),
    "pir_ppocrv5_mobile_rec": Seeded(RECOGNITION),
    "pir_ppocrv5_server_det": Seeded(DETECTION),
    "pir_slanet": Seeded(TABLES, Gains(1.3, 1.3)),
    "pir_uvdoc": Seeded(images("image", (1, 3, 96, 128), (2, 3, 75, 50)), Gains(0.7)),
    # Paddle 3 wrote this .pdmodel, with constants that 2.6 cannot read.
    "ppdoclayout_v2": Seeded(
        PAGES, Gains(1.15, 0.5), compare=assert_detections_agree, run_by=Format.PIR
    ),
    "ppocrv3_rec_ch": Seeded(RECOGNITION, Gains(1.15, 1.15)),
    "ppocrv3_rec_ch_quant": Seeded(RECOGNITION, Gains(1.3, 1.3), compare=assert_quantized_agree),
    "ppocrv4_mobile_det": Seeded(DETECTION, Gains(1.2)),
    "ppocrv4_mobile_rec": Seeded(RECOGNITION),
    "ppocrv4_server_det": Seeded(DETECTION),
    "resnet50": Seeded(CLASSIFICATION),
    "slanet": Seeded(TABLES, Gains(1.3, 1.3)),
}


COMPARISONS = {
    "ppocr_v2.0_cls_quant": assert_quantized_agree,
    "ppyolo_tiny_coco": assert_detections_agree,
}


def samples(models):
    return [(model, sample) for model in models for sample in TRAINED[model][0]]


@pytest.fixture(scope="module")
def zoo():
    return Zoo.from_environment() or pytest.skip("SKIFF_MODEL_ZOO is not set")


@pytest.fixture
def check(zoo, oracle, skiff):
    """Compares a trained model with and without the passes, and returns Skiff's outputs."""

    def check(model, label, inputs):
        reference = oracle.run(f"{model}-{label}", zoo.model(model, oracle), inputs)
        plain = skiff.run(reference.model, reference.inputs, "--no-optimize")
        tuned = skiff.run_on_both_engines(reference.model, reference.inputs)
        for outputs in (plain, tuned):
            COMPARISONS.get(model, assert_agree)(outputs, reference.expected)
        return tuned

    return check


def test_every_model_is_listed(zoo):
    assert zoo.names() == {*TRAINED, *RAGGED, *SEEDED}


@pytest.mark.parametrize(("model", "sample"), samples(RECORDED))
def test_trained_model_gives_recorded_outputs(zoo, oracle, skiff, model, sample):
    folder = zoo.sample(model, sample)
    outputs = skiff.run(zoo.model(model, oracle), folder / "inputs")
    assert_agree(outputs, load_outputs(folder / "expected"))


@pytest.mark.parametrize(("model", "sample"), samples(TRAINED))
def test_trained_model_agrees(zoo, check, model, sample):
    check(model, sample, load_inputs(zoo.sample(model, sample) / "inputs"))


@pytest.mark.parametrize("model", TRAINED)
def test_trained_model_agrees_at_another_shape(zoo, check, model):
    (sample, *_), shape = TRAINED[model]
    inputs = {
        name: tiled_to(shape if array.ndim == 4 else (shape[0], *array.shape[1:]), array)
        for name, array in load_inputs(zoo.sample(model, sample) / "inputs").items()
    }
    check(model, "tiled", inputs)


def sentences(zoo, oracle, model, count):
    file, parse = RAGGED[model]
    vocabulary = parse(zoo.model(model, oracle).with_name(file).read_text("utf-8"))
    ids = np.array([[int(vocabulary[character])] for character in "".join(SENTENCES[:count])])
    offsets = [0, *itertools.accumulate(map(len, SENTENCES[:count]))]
    return {"words": Ragged(ids, [offsets])}


@pytest.mark.parametrize("count", [1, len(SENTENCES)])
@pytest.mark.parametrize("model", RAGGED)
def test_ragged_model_agrees(zoo, oracle, check, model, count):
    check(model, count, sentences(zoo, oracle, model, count))


@pytest.fixture(params=[*TRAINED, *RAGGED])
def published(request, zoo, oracle):
    """Paddle's run of a trained model, and how to compare with it."""
    model = request.param
    if model in RAGGED:
        label, inputs = len(SENTENCES), sentences(zoo, oracle, model, len(SENTENCES))
    else:
        label = TRAINED[model][0][0]
        inputs = load_inputs(zoo.sample(model, label) / "inputs")
    reference = oracle.run(f"{model}-{label}", zoo.model(model, oracle), inputs)
    return reference, COMPARISONS.get(model, assert_agree)


def test_paddle_runs_what_skiff_saves(oracle, skiff, published, tmp_path):
    """A copy keeps its program, so only the way there and back rewrites the original format."""
    reference, compare = published
    format = Format.of(reference.model)
    copy = skiff.convert(reference.model, format, tmp_path / "copy")
    there = skiff.convert(reference.model, format.other, tmp_path / "there")
    back = skiff.convert(there, format, tmp_path / "back")
    assert copy.read_bytes() == reference.model.read_bytes()
    for model in (copy, there, back):
        compare(skiff.run(model, reference.inputs), reference.expected)
        for job in ("run", "predict"):
            compare(oracle.rerun(model, reference.inputs, job), reference.expected)
        assert model.with_suffix(".pdiparams").read_bytes() == weights_of(reference.model, copy)


def weights_of(original, copy):
    """Paddle's own bytes: its combined file, or else its file for each weight, by name."""
    for name in (original.with_suffix(".pdiparams").name, "params"):
        if original.with_name(name).exists():
            return original.with_name(name).read_bytes()
    names = sorted(path.name for path in original.parent.iterdir() if path != original)
    program = copy.read_bytes()
    return b"".join(
        original.with_name(name).read_bytes() for name in names if name.encode() in program
    )


@pytest.mark.parametrize("format", Format)
def test_paddle_runs_float16_weights(zoo, oracle, skiff, format, tmp_path):
    name = "ppocr_v2.0_rec_en_number"
    original, inputs = zoo.model(name, oracle), zoo.sample(name, "word") / "inputs"
    model = skiff.convert(original, format, tmp_path, "--fp16")
    sizes = [path.with_suffix(".pdiparams").stat().st_size for path in (model, original)]
    assert sizes[0] < 0.51 * sizes[1]
    outputs = skiff.run(model, inputs)
    assert_agree(outputs, oracle.rerun(model, inputs))
    assert_agree(outputs, skiff.run(original, inputs), tolerance=1e-2)


def test_detector_finds_nothing_in_a_blank_image(zoo, check):
    model = "ppyolo_tiny_coco"
    inputs = load_inputs(zoo.sample(model, "street") / "inputs")
    boxes, counts = check(model, "blank", inputs | {"image": np.zeros_like(inputs["image"])})
    assert (boxes.shape, counts.tolist()) == ((0, 6), [0])


def test_recogniser_reads_a_word(zoo, oracle, skiff):
    name = "ppocr_v2.0_rec_en_number"
    model = zoo.model(name, oracle)
    alphabet = ["", *model.with_name("en_dict.txt").read_text().splitlines(), " "]
    (scores,) = skiff.run(model, zoo.sample(name, "word") / "inputs")
    assert "".join(alphabet[best] for best, _ in itertools.groupby(scores[0].argmax(-1))) == "JOINT"


@pytest.mark.parametrize("model", SEEDED)
def test_seeded_model_agrees(zoo, oracle, skiff, model):
    SEEDED[model].check(oracle, skiff, model, zoo.graph(model))


# An RT-DETR has one layer in its encoder, and six in its decoder.
ATTENTION_LAYERS = {
    "ppocrv3_rec_ch": 2,
    "ppocrv4_mobile_rec": 2,
    "pir_ppocrv5_mobile_rec": 2,
    "ppdoclayout_v2": 7,
    "pir_ppdoclayout_plus_l": 7,
}


@pytest.mark.parametrize("model", ATTENTION_LAYERS)
def test_attention_is_fused(zoo, oracle, skiff, model):
    name = f"{model}-plan"
    kernels = skiff.kernels(oracle.with_seeded_weights(name, zoo.graph(model)))
    oracle.discard_weights(name)
    assert kernels["attention_fused<float32>"] == ATTENTION_LAYERS[model]
