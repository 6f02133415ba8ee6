"""Skiff gives Paddle's answer on a sentence encoder with real weights."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from safetensors.numpy import load_file
from tokenizers import Padding, Tokenizer

from harness.arrays import save_inputs
from harness.compare import assert_agree
from harness.formats import Format

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
PARAPHRASES = [
    ("A man is playing a guitar.", "Someone strums a musical instrument."),
    ("The stock market fell sharply today.", "Share prices dropped a lot this afternoon."),
    ("How do I bake bread?", "What is a good recipe for a homemade loaf?"),
]


def download(file):
    try:
        return Path(hf_hub_download(REPOSITORY, file))
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        pytest.skip(f"cannot download {REPOSITORY}: {error}")


def tokenize(sentences):
    tokenizer = Tokenizer.from_file(str(download("tokenizer.json"))).compile()
    encodings = tokenizer.encode_batch(sentences, padding=Padding())
    return {
        "ids": np.array([encoding.ids for encoding in encodings], np.int64),
        "mask": np.array([encoding.attention_mask for encoding in encodings], np.int64),
    }


@pytest.fixture(scope="module", params=Format)
def model(request, oracle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("text_encoder")
    save_inputs(folder / "checkpoint", load_file(download("model.safetensors")))
    shutil.copy(download("config.json"), folder / "checkpoint")
    yield oracle.text_encoder(folder / "checkpoint", request.param, folder)
    shutil.rmtree(folder)


def test_text_encoder_agrees_and_finds_paraphrases(oracle, skiff, model):
    batch = [sentence for side in zip(*PARAPHRASES, strict=True) for sentence in side]
    for sentences in (["Hello!"], batch):
        name = f"text_encoder-{Format.of(model)}-{len(sentences)}"
        reference = oracle.run(name, model, tokenize(sentences))
        assert_agree(skiff.run(model, reference.inputs, "--no-optimize"), reference.expected)
        outputs = skiff.run(model, reference.inputs)
        assert_agree(outputs, reference.expected)

    first, second = np.split(outputs[0], 2)
    similarity = first @ second.T
    alike = np.eye(len(PARAPHRASES), dtype=bool)
    assert similarity[alike].min() > similarity[~alike].max() + 0.3, similarity


def test_text_encoder_has_cuda_kernels(skiff, model):
    ops = skiff.query("inspect", str(model))["ops"]
    assert ops and [op["name"] for op in ops if "cuda" not in op["devices"]] == []


def test_text_encoder_has_fused_attention(skiff, model):
    kernels = skiff.kernels(model)
    assert (kernels["attention_fused<float32>"], kernels["softmax<float32>"]) == (6, 0)
