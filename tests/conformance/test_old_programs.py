"""Published programs from Paddle 1, from oneDNN's passes and from a parameter server agree."""

import shutil

import numpy as np
import pytest

from harness.arrays import Ragged
from harness.compare import assert_agree
from harness.formats import Format
from harness.gains import Gains
from harness.ranking import in_order_of
from harness.seeded import Seeded, images
from harness.zoo import Zoo, synthetic_images


@pytest.fixture(scope="module")
def programs():
    return (Zoo.from_environment() or pytest.skip("SKIFF_MODEL_ZOO is not set")).root / "pending"


def test_rcnn_with_a_feature_pyramid_agrees(programs, oracle, skiff, tmp_path):
    graph = shutil.copyfile(programs / "ams_rcnn/__model__", tmp_path / "model.pdmodel")
    model = oracle.with_seeded_weights("ams_rcnn", graph, Gains(0.9, 0.9))
    inputs = {
        "image": synthetic_images((2, 3, 64, 96), 0),
        "im_info": np.float32([[64, 96, 0.5], [60, 80, 1.25]]),
        "im_shape": np.float32([[128, 192, 1], [48, 64, 1]]),
    }
    reference = oracle.run("ams_rcnn", model, inputs)
    (want,) = reference.expected
    assert len(want) > 100
    for options in ([], ["--no-optimize"]):
        (got,) = skiff.run(model, reference.inputs, *options)
        assert_agree(list(in_order_of(want, got, columns=6).T), list(want.T))
    oracle.discard_weights("ams_rcnn")


def test_mobilenet_with_fused_convolutions_agrees(programs, oracle, skiff):
    seeded = Seeded(images("x", (1, 3, 224, 224), (2, 3, 64, 96)), Gains(1.3, 1.3))
    seeded.check(oracle, skiff, "onednn", programs / "mobilenetv1_int8/int8_infer.pdmodel")


def test_recommender_with_a_sparse_table_agrees(programs, oracle, skiff, tmp_path):
    folder = shutil.copytree(
        programs / "rec_cpp_all", tmp_path / "m", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    random = np.random.default_rng(0)
    # The one weight that was not published: a header for float32[3672, 512], and the values.
    header = bytes(16) + bytes([8, 0, 0, 0, 8, 5, 16, 0xD8, 0x1C, 16, 0x80, 4])
    values = random.normal(0, 30_000, (3672, 512)).astype(np.float32)
    (folder / "linear_0.w_0").write_bytes(header + values.tobytes())
    table = (folder / "embedding").read_bytes()
    known = np.frombuffer(table, np.int64, int.from_bytes(table[4:12], "little"), 12)
    ids = [*known[known >= 0], *range(1, 500)]
    inputs = {
        str(slot): Ragged(random.choice(ids, (6, 1)), [[0, 1, 4, 6]]) for slot in range(2, 410)
    }
    reference = oracle.run("rec_cpp_all", folder / "__model__", inputs)
    assert np.ptp(reference.expected[0]) > 0.01
    copy = skiff.convert(reference.model, Format.PDMODEL, tmp_path / "copy")
    for model in (reference.model, copy):
        assert_agree(skiff.run(model, reference.inputs), reference.expected)
