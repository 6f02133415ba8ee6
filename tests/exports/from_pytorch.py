"""Usage: from_pytorch.py NAME EXPORTER FOLDER. Writes a published model as FOLDER/model.onnx.

EXPORTER is `trace` for PyTorch's older one, or `dynamo`.
"""

import sys

import torch
import transformers

IMAGES = torch.zeros(2, 3, 224, 224)
TOKENS = torch.ones(2, 9, dtype=torch.int64)
# Each one's repository, class, sample input and free axes.
MODELS = {
    "resnet": ("microsoft/resnet-50", "AutoModelForImageClassification", IMAGES, [0]),
    "vit": ("google/vit-base-patch16-224", "AutoModelForImageClassification", IMAGES, [0]),
    "bert": ("sentence-transformers/all-MiniLM-L6-v2", "AutoModel", TOKENS, [0, 1]),
    "gpt2": ("distilbert/distilgpt2", "AutoModel", TOKENS, [0, 1]),
    "whisper": ("openai/whisper-tiny", "AutoModel", torch.zeros(1, 80, 3000), []),
}


class FirstOutput(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, x):
        mask = {} if x.is_floating_point() else {"attention_mask": (x != 0).long()}
        return self.model(x, **mask)[0]


if __name__ == "__main__":
    name, exporter, folder = sys.argv[1:]
    repository, kind, sample, axes = MODELS[name]
    model = getattr(transformers, kind).from_pretrained(repository)
    model.config.use_cache = False
    torch.onnx.export(
        FirstOutput(model.encoder if name == "whisper" else model).eval(),
        (sample,),
        f"{folder}/model.onnx",
        input_names=["x"],
        dynamic_axes={"x": {axis: f"size{axis}" for axis in axes}} if axes else None,
        dynamo=exporter == "dynamo",
    )
