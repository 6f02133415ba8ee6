"""Usage: torch_models.py export NAME FOLDER, or torch_models.py time DEVICE.

The weights are random, since a machine with a GPU may have no network.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch


class LastStates(torch.nn.Module):  # type: ignore[misc]
    """The layers of all-MiniLM-L6-v2, with the mean over the tokens."""

    def __init__(self) -> None:
        super().__init__()
        import transformers

        sizes = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}
        self.bert = transformers.BertModel(
            transformers.BertConfig(**sizes), add_pooling_layer=False
        )

    def forward(self, tokens: Any) -> Any:
        return self.bert(tokens).last_hidden_state.mean(1)


def input_of(name: str, batch: int) -> Any:
    return (
        torch.randint(30000, (batch, 128)) if name == "minilm" else torch.randn(batch, 3, 224, 224)
    )


def make(name: str) -> Any:
    if name == "minilm":
        return LastStates().eval()
    import torchvision

    return torchvision.models.get_model(name).eval()


def export(name: str, folder: Path) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(4)
    model = make(name)
    with torch.no_grad():
        # Without true statistics, the signal would die out or explode, and hide any fault.
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = 1
                layer.weight.fill_(0.5)
                layer.bias.fill_(0.5)
        model.train()(input_of(name, 8))
        given = input_of(name, 2)
        for part in ("inputs", "wanted"):
            (folder / part).mkdir(parents=True)
        np.save(folder / "inputs/x", given.numpy())
        ports = {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
        torch.onnx.export(model.eval(), (given,), folder / "model.onnx", dynamo=False, **ports)
        wide = given.double() if given.is_floating_point() else given
        np.save(folder / "wanted/0", model.double()(wide).numpy())


def seconds_for(run: Callable[[], Any]) -> float:
    times = []
    for _ in range(25):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times[5:])


def eagerly(model: Any, given: Any, device: str, tf32: bool) -> float:
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = tf32
    return seconds_for(lambda: model(given.to(device)).cpu())


def at_its_best(model: Any, given: Any, device: str) -> float:
    """In float16, with channels last, as one CUDA graph for this shape."""
    there = given.to(device)

    def run() -> Any:
        is_image = there.dim() == 4
        return model(there.to(torch.half, memory_format=torch.channels_last) if is_image else there)

    run()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = run()
    return seconds_for(lambda: (there.copy_(given), graph.replay(), result.cpu()))


def peaks(device: str) -> str:
    """What the card does at best: a large copy, and large products."""
    matrix = torch.randn(8192, 8192, device=device)
    work = 2 * 8192**3 / 1e12

    def seconds(run: Callable[[], Any]) -> float:
        return seconds_for(lambda: (run(), torch.cuda.synchronize()))

    rates = []
    for tf32 in (False, True):
        torch.backends.cuda.matmul.allow_tf32 = tf32
        rates.append(work / seconds(lambda: matrix @ matrix))
    large = torch.empty(1 << 29, device=device)
    bandwidth = 2 * large.nbytes / seconds(large.clone) / 1e12
    return (
        f"{torch.cuda.get_device_name(device)}, with PyTorch {torch.__version__}: {bandwidth:.1f} "
        f"TB/s, {rates[0]:.0f} TFLOP/s in float32 and {rates[1]:.0f} in TF32"
    )


def measure(device: str) -> None:
    times: dict[str, dict[int, list[str]]] = {}
    with torch.inference_mode():
        for name in ("resnet50", "mobilenet_v2", "minilm"):
            model = make(name).to(device)
            inputs = {batch: input_of(name, batch) for batch in (1, 32)}
            seconds = {
                batch: [eagerly(model, given, device, tf32) for tf32 in (False, True)]
                for batch, given in inputs.items()
            }
            model = model.to(torch.half, memory_format=torch.channels_last)
            for batch, given in inputs.items():
                seconds[batch].append(at_its_best(model, given, device))
            times[name] = {batch: [f"{1e3 * s:.2f}" for s in all] for batch, all in seconds.items()}
        print(json.dumps({"card": peaks(device), "models": times}))


if __name__ == "__main__":
    if sys.argv[1] == "export":
        export(sys.argv[2], Path(sys.argv[3]))
    else:
        measure(sys.argv[2])
