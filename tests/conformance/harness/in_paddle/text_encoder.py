"""A BERT sentence encoder in Paddle's layers, filled from a Hugging Face checkpoint."""

import json
from pathlib import Path
from typing import Any

import paddle
from paddle import nn

from harness.arrays import load_inputs
from harness.in_paddle.layers import save_layer

# Paddle's name for each part of an encoder layer, and the checkpoint's.
PARTS = {
    "self_attn.q_proj": "attention.self.query",
    "self_attn.k_proj": "attention.self.key",
    "self_attn.v_proj": "attention.self.value",
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


class SentenceEncoder(nn.Layer):  # type: ignore[misc]
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.word_embeddings = nn.Embedding(config["vocab_size"], width)
        self.position_embeddings = nn.Embedding(config["max_position_embeddings"], width)
        self.token_type_embeddings = nn.Embedding(config["type_vocab_size"], width)
        self.LayerNorm = nn.LayerNorm(width, epsilon)
        layer = nn.TransformerEncoderLayer(
            width,
            config["num_attention_heads"],
            config["intermediate_size"],
            activation=config["hidden_act"],
        )
        self.encoder = nn.TransformerEncoder(layer, config["num_hidden_layers"])
        for layer in self.encoder.layers:  # Paddle 2.6 has no argument for this.
            layer.norm1 = nn.LayerNorm(width, epsilon)
            layer.norm2 = nn.LayerNorm(width, epsilon)

    def forward(self, ids: Any, mask: Any) -> Any:
        """Gives a unit vector for each sentence, and the state of each token."""
        embedded = (
            self.word_embeddings(ids)
            + self.position_embeddings(paddle.arange(paddle.shape(ids)[1], dtype="int64"))
            + self.token_type_embeddings(paddle.zeros_like(ids))
        )
        states = self.encoder(self.LayerNorm(embedded), mask.unsqueeze([1, 2]))
        present = mask.astype("float32").unsqueeze(-1)
        return nn.functional.normalize((states * present).sum(1) / present.sum(1)), states


def _checkpoint_name(name: str) -> str:
    if not name.startswith("encoder."):
        return f"embeddings.{name}"
    _, _, layer, *part, kind = name.split(".")
    return f"encoder.layer.{layer}.{PARTS['.'.join(part)]}.{kind}"


def export_text_encoder(checkpoint: Path, folder: Path) -> None:
    """`checkpoint` is a folder with config.json and a .npy file for each weight."""

    def make() -> SentenceEncoder:
        encoder = SentenceEncoder(json.loads((checkpoint / "config.json").read_text()))
        weights = load_inputs(checkpoint)
        for name, parameter in encoder.named_parameters():
            values = weights[_checkpoint_name(name)]
            # PyTorch keeps a linear layer's matrix transposed.
            parameter.set_value(values.T.copy() if name.startswith("encoder.") else values)
        return encoder

    inputs = [paddle.static.InputSpec([None, None], "int64", name) for name in ("ids", "mask")]
    save_layer(make, inputs, folder)
