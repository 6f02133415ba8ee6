"""ONNX files as people have them: split, linked, cut, renamed, and asking for too much."""

import shutil

import numpy as np
import onnx
import pytest
from onnx.helper import make_function, make_node, make_opsetid

from harness.compare import assert_agree
from harness.engine import EngineError
from harness.formats import Format
from harness.onnx_runtime import graph_of, save

random = np.random.default_rng(0)
X, W = random.uniform(-1, 1, (2, 40, 40)).astype(np.float32)
PRODUCT = graph_of([make_node("MatMul", ["x", "w"], ["y"])], {"x": X}, ["y"], {"w": W})


@pytest.fixture
def runs(skiff):
    return lambda model: assert_agree(skiff.run_on(model, {"x": X}), [X @ W])


@pytest.fixture
def refuses(skiff):
    def refuses(model, cause):
        with pytest.raises(EngineError, match=f"{cause}.*\nExit status 1:"):
            skiff.run_on(model, {"x": X})

    return refuses


def with_data_at(location, folder):
    """A model whose weight is in that file, which is left for the caller to write."""
    folder.mkdir(exist_ok=True)
    model = onnx.load(save(PRODUCT, folder))
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], location)
    model.graph.initializer[0].ClearField("raw_data")
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return folder / "model.onnx"


def test_a_model_is_found_by_its_folder_its_prefix_or_its_contents(runs, refuses, tmp_path):
    model = save(PRODUCT, tmp_path)
    for path in (tmp_path, tmp_path / "model", shutil.copy(model, tmp_path / "модель.bin")):
        runs(path)
    shutil.copy(model, tmp_path / "other.ONNX")
    refuses(tmp_path, r"several models \(model.onnx, other.ONNX\)")


def test_a_cut_file_says_so(refuses, tmp_path):
    model = save(PRODUCT, tmp_path)
    whole = model.read_bytes()
    for size in (5, 20, len(whole) // 2, len(whole) - 1):
        model.write_bytes(whole[:size])
        refuses(model, "model.onnx.*cut short")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"PK\x03\x04 and so on", "archive"),
    ],
)
def test_another_kind_of_file_is_named(refuses, contents, cause, tmp_path):
    (tmp_path / "model.onnx").write_bytes(contents)
    refuses(tmp_path / "model.onnx", cause)


def test_an_oversized_file_is_refused_unread(refuses, tmp_path):
    model = save(PRODUCT, tmp_path)
    with model.open("r+b") as file:
        file.truncate(3 << 30)
    refuses(model, "bytes, and the limit is")


def test_a_weight_cannot_declare_more_than_it_holds(refuses, tmp_path):
    model = onnx.load(save(PRODUCT, tmp_path))
    model.graph.initializer[0].dims[0] = 1 << 36
    onnx.save(model, tmp_path / "model.onnx")
    refuses(tmp_path, "weight 'w'.*its shape needs")


def test_weights_may_lie_in_another_file(runs, refuses, tmp_path):
    model = with_data_at("data/w.bin", tmp_path)
    refuses(model, "data file 'data/w.bin'.*it should be in")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/w.bin").write_bytes(W.tobytes()[:-1])
    refuses(model, "data file 'data/w.bin' is cut short")
    W.tofile(tmp_path / "data/w.bin")
    runs(model)


def test_weights_are_read_only_from_inside_the_folder(refuses, tmp_path):
    W.tofile(tmp_path / "w.bin")
    (tmp_path / "model").mkdir()
    (tmp_path / "model/link").symlink_to(tmp_path / "w.bin")
    for location in ("../w.bin", "a/../../w.bin", "..\\w.bin", str(tmp_path / "w.bin"), "link"):
        refuses(with_data_at(location, tmp_path / "model"), "not inside the model's folder")


def test_a_download_cache_may_link_both_files(runs, tmp_path):
    with_data_at("w.bin", tmp_path / "blobs").rename(tmp_path / "blobs/1")
    W.tofile(tmp_path / "blobs/2")
    (tmp_path / "snapshot").mkdir()
    (tmp_path / "snapshot/model.onnx").symlink_to("../blobs/1")
    (tmp_path / "snapshot/w.bin").symlink_to("../blobs/2")
    runs(tmp_path / "snapshot")


def test_all_missing_ops_are_listed_with_their_opsets(skiff, refuses, tmp_path):
    nodes = [make_node("Frob", ["x"], ["h"]), make_node("Twist", ["h"], ["y"], domain="local")]
    model = save(graph_of(nodes, {"x": X}, ["y"], {}), tmp_path)
    refuses(model, r"2 ops that Skiff lacks: Frob \(opset 21\), local.Twist \(opset 1\)")
    report = skiff.query("inspect", str(model))
    assert [(op["name"], op["opset"]) for op in report["ops"]] == [("Frob", 21), ("local.Twist", 1)]


def test_an_added_schema_may_spell_an_op(skiff, tmp_path):
    (tmp_path / "twist.pbtxt").write_text("""
        type: "twist" summary: "Negates." type_var { name: "T" allowed: FLOAT32 }
        def { inputs { name: "x" dtype: "T" } outputs { name: "out" dtype: "T" } }
        elementwise { expr: "-x" }
        onnx { type: "local.Twist" } onnx { type: "Relu" }""")
    for node in (make_node("Twist", ["x"], ["y"], domain="local"), make_node("Relu", ["x"], ["y"])):
        model = save(graph_of([node], {"x": X}, ["y"], {}), tmp_path)
        assert_agree(skiff.run_on(model, {"x": X}, f"--ops={tmp_path}/twist.pbtxt"), [-X])


def test_a_newer_opset_is_refused(refuses, tmp_path):
    refuses(save(PRODUCT, tmp_path, 99), "opset 99")


@pytest.mark.parametrize(("calls", "cause"), [(1, "levels of"), (2, "ops, with its functions")])
def test_functions_cannot_unfold_without_end(refuses, calls, cause, tmp_path):
    def function(level):
        inner = f"f{level if calls == 1 else level + 1}" if level < 30 else "Relu"
        nodes = [make_node(inner, ["x"], ["y"], domain="" if level == 30 else "local")] * calls
        opsets = [make_opsetid("", 21), make_opsetid("local", 1)]
        return make_function("local", f"f{level}", ["x"], ["y"], nodes, opsets)

    graph = graph_of([make_node("f0", ["x"], ["y"], domain="local")], {"x": X}, ["y"], {})
    refuses(save(graph, tmp_path, functions=map(function, range(31))), cause)


@pytest.mark.parametrize("format", Format)
def test_a_model_converts_to_paddle_with_its_metadata(skiff, runs, format, tmp_path):
    model = onnx.load(save(PRODUCT, tmp_path))
    onnx.helper.set_model_props(model, {"labels": "cat\n猫"})
    onnx.save(model, tmp_path / "model.onnx")
    converted = skiff.convert(tmp_path / "model.onnx", format, tmp_path / "converted")
    runs(converted)
    for path in (tmp_path / "model.onnx", converted):
        assert skiff.query("inspect", str(path))["properties"] == {"labels": "cat\n猫"}
