"""Runs a model as it is deployed: in Paddle Inference, after its graph passes."""

from pathlib import Path

import paddle.inference

from harness.arrays import load_inputs, load_lods, save_outputs


def predict(model: Path, folder: Path) -> None:
    """Reads folder/inputs and writes folder/expected."""
    config = paddle.inference.Config(str(model), str(model.with_suffix(".pdiparams")))
    config.disable_gpu()
    config.disable_mkldnn()
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    inputs, lods = load_inputs(folder / "inputs"), load_lods(folder / "inputs")
    for name in predictor.get_input_names():
        handle = predictor.get_input_handle(name)
        handle.copy_from_cpu(inputs[name])
        if name in lods:
            handle.set_lod(lods[name])
    predictor.run()
    outputs = map(predictor.get_output_handle, predictor.get_output_names())
    save_outputs(folder / "expected", [output.copy_to_cpu() for output in outputs])
