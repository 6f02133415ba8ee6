"""Skiff agrees with ONNX Runtime on the ops, and the forms of ops, that ONNX has no case for."""

from functools import partial

import numpy as np
import pytest
from onnx.helper import make_node

from harness.onnx_runtime import check, graph_of, save

random = np.random.default_rng(0)
CASES = {}


def real(*shape, low=-1, high=1):
    return random.uniform(low, high, shape).astype(np.float32)


def levels(*shape, dtype=np.uint8):
    return random.integers(0, 120, shape).astype(dtype)


def ints(*values):
    return np.array(values, np.int32)


def case(name, op, *operands, outputs=1, fed=(0,), version=21, **attributes):
    """The operands at the positions `fed` are inputs, and the rest weights. None is left out."""
    domain, _, op = op.rpartition(".")
    names = ["" if operand is None else f"x{i}" for i, operand in enumerate(operands)]
    results = outputs if isinstance(outputs, list) else [f"y{i}" for i in range(outputs)]
    given = {name: np.asarray(x) for name, x in zip(names, operands, strict=True) if name}
    inputs = {names[i]: given.pop(names[i]) for i in fed}
    node = make_node(op, names, results, domain=domain, **attributes)
    graph = graph_of([node], inputs, list(filter(None, results)), given)
    CASES[f"{op}-{name}"] = graph, inputs, version


def own(name, op, *operands, **options):
    case(name, f"com.microsoft.{op}", *operands, **options)


def recurrent(name, op, ways=1, lengths=None, peepholes=False, **attributes):
    gates = {"LSTM": 4, "GRU": 3, "RNN": 1}[op]
    weights = [real(ways, 5 * gates, 4), real(ways, 5 * gates, 5), real(ways, 10 * gates)]
    states = [real(ways, 3, 5) for _ in range(1 + (op == "LSTM"))]
    operands = [real(6, 3, 4), *weights, lengths, *states, *[real(ways, 15)] * peepholes]
    case(name, op, *operands, outputs=1 + len(states), hidden_size=5, **attributes)


for op in ("LSTM", "GRU", "RNN"):
    recurrent("both_ways", op, 2, ints(6, 1, 4), direction="bidirectional")
    recurrent("reverse", op, 1, ints(2, 6, 4), direction="reverse")
    recurrent("clipped", op, clip=0.4)
recurrent("late_reset", "GRU", 2, ints(6, 1, 4), direction="bidirectional", linear_before_reset=1)
recurrent("late_reset_reverse", "GRU", direction="reverse", linear_before_reset=1)
recurrent("peepholes", "LSTM", 2, peepholes=True, direction="bidirectional")
recurrent("coupled", "LSTM", input_forget=1)
HARD = {"activation_alpha": [0.3], "activation_beta": [0.4]}
recurrent("hard", "LSTM", activations=["HardSigmoid", "Softsign", "Relu"], **HARD)

# Opsets in which what is now an input was an attribute, or a default was another.
case("7", "Slice", real(4, 5), starts=[1], ends=[-1], axes=[1], version=7)
case("7", "Clip", real(4, 5), min=-0.5, version=7)
case("7", "Pad", real(4, 5), pads=[1, 0, 0, 2], value=3.0, version=7)
case("7", "TopK", real(4, 5), k=2, outputs=2, version=7)
case("7", "Upsample", real(1, 2, 3, 4), scales=[1.0, 1.0, 1.5, 2.0], mode="linear", version=7)
case("7", "Dropout", real(4, 5), ratio=0.3, version=7)
case("9", "BatchNormalization", real(2, 3, 4), *[real(3, low=0.5) for _ in range(4)], version=9)
case("10", "Resize", real(1, 2, 5, 6), np.float32([1, 1, 0.6, 1.7]), version=10)
case("11", "Softmax", real(2, 3, 4), version=11)
case("11", "Split", real(4, 5), split=[1, 3], outputs=2, version=11)
case("11", "Squeeze", real(1, 5, 1), axes=[-1], version=11)
case("11", "ReduceSum", real(2, 3, 4), axes=[0, -1], keepdims=0, version=11)
for name, op in {"mean": "AveragePool", "max": "MaxPool"}.items():
    window = {"kernel_shape": [3, 3], "strides": [2, 2]}
    case(f"{name}_ceil", op, real(1, 2, 8, 7), **window, pads=[1, 0, 1, 1], ceil_mode=1)
    case(f"{name}_larger_than_image", op, real(1, 2, 2, 7), **window, pads=[1, 1, 1, 1])

PADDED = {"kernel_shape": [3, 3], "strides": [2, 2], "count_include_pad": 1}
case("more_padding_after", "AveragePool", real(1, 1, 4, 4), **PADDED, pads=[0, 0, 1, 1])
case("same_padding", "AveragePool", real(1, 1, 4, 4), **PADDED, auto_pad="SAME_UPPER")
case("two_axes", "STFT", real(2, 50), np.array(7), real(20))
case("inexact_step", "Range", *np.float32([0, 1, 0.02]))
for op in ("Relu", "Sign"):
    case("nan", op, np.float32([np.nan, -np.inf, np.inf, -1, 2]))
for name, bounds in {"before_first": (-100, -(2**63)), "open": (-1, 2**63 - 1)}.items():
    case(name, "Slice", real(5), *np.array([*bounds, 0, -1])[:, None])
case("integers", "ReduceL2", np.array([[3, 4], [5, 5]]), np.array([1]))
case("half", "ReduceL2", np.float16([300, 400]))
recurrent("no_steps", "LSTM", 1, ints(6, 0, 4))

own("", "Gelu", real(3, 7))
own("", "BiasGelu", real(3, 7), real(7))
own("", "FastGelu", real(3, 7), real(7))
own("", "QuickGelu", real(3, 7))
own("", "FusedMatMul", real(2, 4, 3), real(2, 5, 4), alpha=0.5, transA=1, transB=1)
own("batch", "FusedMatMul", real(3, 2, 4), real(2, 4, 5), transBatchA=1)
own("", "FusedGemm", real(3, 4), real(5, 4), real(5), transB=1, beta=2.0, activation="Tanh")
CONVOLUTION = real(1, 3, 6, 6), real(4, 3, 3, 3), real(4), real(1, 4, 4, 4)
own("", "FusedConv", *CONVOLUTION, activation="Clip", activation_params=[-0.5, 1.0])
TOKENS, TOTAL = real(2, 3, 8), ["y", "", "", "total"]
own("", "SkipLayerNormalization", TOKENS, real(3, 8), real(8), real(8), real(8), outputs=TOTAL)
own("", "SkipSimplifiedLayerNormalization", TOKENS, real(2, 3, 8), real(8), outputs=TOTAL)
case("", "SimplifiedLayerNormalization", TOKENS, real(8), epsilon=1e-3)
PADDING = ints([1, 1, 1], [1, 1, 0])
TABLES = real(9, 8), real(5, 8), real(2, 8), real(8), real(8)
own("", "EmbedLayerNormalization", ints([3, 8, 0], [1, 1, 4]), PADDING, *TABLES, PADDING, outputs=2)

attention = partial(own, num_heads=2)
PROJECTION = real(8, 24), real(24)
attention("lengths", "Attention", TOKENS, *PROJECTION, ints(3, 2))
attention("mask", "Attention", TOKENS, *PROJECTION, PADDING, None, real(1, 2, 3, 3), scale=0.3)
attention("sizes", "Attention", TOKENS, *PROJECTION, qkv_hidden_sizes=[6, 6, 12])
PAST = real(2, 2, 2, 5, 4)
attention("past", "Attention", TOKENS, *PROJECTION, None, PAST, unidirectional=1, outputs=2)
KEYS = real(2, 3, 8), real(2, 3, 8)
attention("mask", "MultiHeadAttention", TOKENS, *KEYS, real(24), PADDING)
attention("cross", "MultiHeadAttention", TOKENS, *PAST)
attention("past", "MultiHeadAttention", TOKENS, *KEYS, None, None, None, *PAST, outputs=3)
ANGLES = real(20, 8), real(20, 8)
own("offset", "RotaryEmbedding", real(2, 3, 32), np.array([4]), *ANGLES)
own("", "RotaryEmbedding", real(1, 2, 3, 16), np.array([[0, 7, 2]]), *ANGLES, interleaved=1)


def grouped(name, tokens, past, last, packed=False, **attributes):
    qkv = [real(2, tokens, width) for width in ([128] if packed else [64, 32, 32])]
    caches = real(2, 2, 2, past, 16)
    operands = [*[*qkv, None, None][:3], *caches, ints(*last), np.int32(max(last) + 1), *ANGLES]
    own(
        name, "GroupQueryAttention", *operands, outputs=3, num_heads=4, kv_num_heads=2, **attributes
    )


grouped("prompt", 5, 0, [4, 4], do_rotary=1)
grouped("step", 1, 6, [6, 6], packed=True, do_rotary=1, rotary_interleaved=1)
grouped("window", 1, 6, [6, 6], local_window_size=3, softcap=2.0)

UNIT = np.float32(0.02), np.uint8(60)
COARSE = np.float32(0.0537), np.uint8(100)
own("", "QLinearAdd", levels(4, 9), *UNIT, levels(9), *COARSE, np.float32(0.0311), np.uint8(200))
own("", "QLinearMul", levels(4, 9), *UNIT, levels(9), *COARSE, np.float32(0.0311), np.uint8(90))
own("", "QLinearSigmoid", levels(4, 9), *COARSE, *UNIT)
own("", "QLinearLeakyRelu", levels(4, 9), *UNIT, *COARSE, alpha=0.3)
own("", "QLinearSoftmax", levels(4, 9), *UNIT, np.float32(1 / 256), np.uint8(0), axis=1, opset=13)
own("", "QLinearGlobalAveragePool", levels(2, 3, 4, 5), *COARSE, *UNIT, channels_last=0)
own("", "QLinearAveragePool", levels(2, 3, 4, 5), *COARSE, *UNIT, kernel_shape=[2, 2])
own("", "QLinearConcat", *COARSE, levels(2, 3), *UNIT, levels(2, 4), *COARSE, axis=1, fed=[2])
own("", "QLinearWhere", levels(4, 9) > 60, levels(4, 9), *UNIT, levels(4, 9), *COARSE, *COARSE)
QUANTISED = levels(2, 3, 8), levels(8, 24), real(24), UNIT[0], np.float32(0.01)
attention("", "QAttention", *QUANTISED, PADDING, UNIT[1], UNIT[1])
COLUMNS = real(5, low=0.01, high=0.02), np.zeros(5, np.int8)
own(
    "",
    "QGemm",
    levels(3, 4),
    *UNIT,
    levels(5, 4, dtype=np.int8),
    *COLUMNS,
    ints(*range(5)),
    transB=1,
)
# Seven bits: without VNNI, ONNX Runtime adds pairs of products in 16 bits, which saturate.
own("", "DynamicQuantizeMatMul", real(3, 4), levels(4, 5, dtype=np.int8) // 2, *COLUMNS, real(5))
own("", "MatMulIntegerToFloat", levels(3, 4), levels(4, 5), UNIT[0], COLUMNS[0], UNIT[1], levels(5))
case("long_sums", "MatMulInteger", levels(2, 9000) + 135, levels(9000, 3) + 135)
case("long_sums", "ConvInteger", levels(1, 900, 4, 4) + 135, levels(2, 900, 3, 3) + 135)
for bits in (4, 8):
    packed = random.integers(0, 256, (5, 3, 4 * bits)).astype(np.uint8)
    sizes = {"K": 80, "N": 5, "bits": bits, "block_size": 32}
    zeros = levels(5, (3 * bits + 7) // 8)
    own(f"{bits}", "MatMulNBits", real(2, 80), packed, real(5, 3), **sizes)
    own(
        f"{bits}_zeros",
        "MatMulNBits",
        real(2, 80),
        packed,
        real(5, 3),
        zeros,
        None,
        real(5),
        **sizes,
    )


@pytest.mark.parametrize("name", CASES)
def test_op_agrees(skiff, name, tmp_path):
    graph, inputs, version = CASES[name]
    check(skiff, save(graph, tmp_path, version), inputs)
