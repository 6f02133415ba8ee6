"""Trains the demo's digit classifier with Paddle, and exports it.

Each Paddle release writes its own format, so the work is split in two: `train` runs once and
saves the weights, and `export` runs once under each release. README.md has the commands.
"""

import argparse
import json
import shutil
import sqlite3  # noqa: F401  Before Paddle 2.6, which loads a libstdc++ too old for it.
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from numpy.typing import NDArray
from paddle import nn

HERE = Path(__file__).parent
SEED = 0
EPOCHS = 30
BATCH_SIZE = 32
HELD_OUT = 360

Array = NDArray[Any]


def network() -> nn.Sequential:
    """Maps [N, 1, 8, 8] images to the probabilities of the ten digits."""
    return nn.Sequential(
        nn.Conv2D(1, 16, 3, padding=1, bias_attr=False),
        nn.BatchNorm2D(16),
        nn.ReLU(),
        nn.Conv2D(16, 16, 3, padding=1, groups=16, bias_attr=False),
        nn.BatchNorm2D(16),
        nn.Hardswish(),
        nn.Conv2D(16, 32, 1, bias_attr=False),
        nn.BatchNorm2D(32),
        nn.ReLU(),
        nn.MaxPool2D(2),
        nn.Flatten(),
        nn.Linear(32 * 4 * 4, 10),
        nn.Softmax(),
    )


def fit(images: Array, labels: Array, random: np.random.Generator) -> nn.Sequential:
    model = network()
    logits = model[:-1]
    rate = paddle.optimizer.lr.CosineAnnealingDecay(3e-3, EPOCHS)
    optimizer = paddle.optimizer.AdamW(rate, parameters=model.parameters())
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(len(images)), len(images) // BATCH_SIZE):
            scores = logits(paddle.to_tensor(images[batch]))
            nn.functional.cross_entropy(scores, paddle.to_tensor(labels[batch])).backward()
            optimizer.step()
            optimizer.clear_grad()
        rate.step()
    model.eval()
    return model


def save_samples(images: Array, labels: Array, probabilities: Array) -> None:
    """Saves the first image of each class, whatever the model made of it."""
    firsts = np.sort(np.unique(labels, return_index=True)[1])
    np.save(HERE / "images.npy", images[firsts])
    np.save(HERE / "labels.npy", labels[firsts])
    np.save(HERE / "probabilities.npy", probabilities[firsts])


def train(weights: Path) -> None:
    from sklearn.datasets import load_digits  # Exporting does without scikit-learn.

    paddle.seed(SEED)
    random = np.random.default_rng(SEED)
    digits = load_digits()
    images = (digits.images[:, np.newaxis] / 16).astype(np.float32)
    labels = digits.target.astype(np.int64)
    held_out, seen = np.split(random.permutation(len(images)), [HELD_OUT])

    model = fit(images[seen], labels[seen], random)
    np.savez(weights, **{name: value.numpy() for name, value in model.state_dict().items()})

    probabilities = model(paddle.to_tensor(images[held_out])).numpy()
    save_samples(images[held_out], labels[held_out], probabilities)
    right = np.sum(probabilities.argmax(axis=1) == labels[held_out])
    print(f"{right} of {HELD_OUT} held-out digits are right")


def pdmodel_without_call_stacks(program: bytes) -> bytes:
    description = paddle.base.core.ProgramDesc(program)
    block = description.block(0)
    for position in range(block.op_size()):
        block.op(position).remove_attr("op_callstack")
    return bytes(description.serialize_to_string())


def pir_without_call_stacks(program: bytes) -> bytes:
    document = json.loads(program)
    for op in document["program"]["regions"][0]["blocks"][0]["ops"]:
        if op["#"] != "p":
            op["A"] = [attribute for attribute in op["A"] if attribute["N"] != "op_callstack"]
    return json.dumps(document, separators=(",", ":")).encode()


def export(weights: Path) -> None:
    """Writes the running release's format, less the call stacks, which hold local paths."""
    if paddle.__version__.startswith("2."):
        program, strip = HERE / "pdmodel/digits.pdmodel", pdmodel_without_call_stacks
    else:
        program, strip = HERE / "pir/digits.json", pir_without_call_stacks
    model = network()
    model.set_state_dict(dict(np.load(weights)))
    model.eval()
    program.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        image = paddle.static.InputSpec([-1, 1, 8, 8], "float32", "image")
        paddle.jit.save(model, f"{scratch}/digits", [image])
        program.write_bytes(strip(Path(scratch, program.name).read_bytes()))
        shutil.copyfile(f"{scratch}/digits.pdiparams", program.with_suffix(".pdiparams"))


def main() -> None:
    steps = {"train": train, "export": export}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("weights", type=Path, help="the .npz file between the two steps")
    arguments = parser.parse_args()
    steps[arguments.step](arguments.weights)


if __name__ == "__main__":
    main()
