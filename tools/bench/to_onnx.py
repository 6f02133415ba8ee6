"""Usage: to_onnx.py MODEL OUTPUT.onnx

It also writes OUTPUT.sizes, with the name of each input's sizes that vary.
"""

import json
import sys
from pathlib import Path

import onnx
import paddle2onnx


def main() -> None:
    model, output = map(Path, sys.argv[1:])
    # With opset 17, layer norm is one op.
    paddle2onnx.export(
        str(model),
        str(model.with_suffix(".pdiparams")),
        str(output),
        opset_version=17,
        optimize_tool="None",
    )
    converted = onnx.load(output)
    sizes = {
        port.name: [size.dim_param for size in port.type.tensor_type.shape.dim]
        for port in converted.graph.input
    }
    output.with_suffix(".sizes").write_text(json.dumps(sizes))


if __name__ == "__main__":
    main()
