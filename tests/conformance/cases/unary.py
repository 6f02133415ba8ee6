"""Functions of one element."""

from harness.dsl import PDMODEL, PIR, F, c_ops, case, given, inf, legacy_case, nan, paddle, rand

DOMAINS = {
    **dict.fromkeys(["abs", "sign", "square", "floor", "ceil", "trunc", "round"], (-40, 40)),
    **dict.fromkeys(["sin", "cos", "atan", "sinh", "cosh", "asinh", "erf", "expm1"], (-6, 6)),
    **dict.fromkeys(["tan", "asin", "acos", "atanh", "log1p"], (-0.99, 0.99)),
    **dict.fromkeys(["log", "log2", "log10", "rsqrt", "reciprocal", "lgamma"], (0.01, 90)),
    "acosh": (1, 50),
    "logit": (0.01, 0.99),
}
ACTIVATIONS = [
    *("celu", "elu", "selu", "hardshrink", "softshrink", "tanhshrink", "hardtanh", "log_sigmoid"),
    *("softplus", "mish", "softsign", "thresholded_relu"),
]
SPECIAL = [nan, inf, -inf, 0, 1, -1, 2.5]


def on_each(op, *operands):
    return [op(x) for x in operands]


for name, (low, high) in DOMAINS.items():
    op = getattr(paddle, name)
    case(
        name,
        on_each,
        op,
        rand(3, 37, low=low, high=high),
        rand(9, low=low, high=high, dtype="float64"),
        rand(low=low, high=high),
    )
    if name not in ("rsqrt", "logit", "sign"):
        case(f"{name}_special", op, given(SPECIAL))
for name in ACTIVATIONS:
    op = getattr(F, name)
    case(name, on_each, op, rand(3, 37), rand(9, dtype="float64"))
    case(f"{name}_extreme", op, given([-80, -30, -1e-6, 0, 1e-6, 30, 80]))

for dtype in ("int32", "int64"):
    integers = rand(9, low=-40, high=40, dtype=dtype)
    case(f"abs_and_square_{dtype}", lambda x: [x.abs(), x.square(), x.sign()], integers)
    case(f"pow_{dtype}", lambda x: [x**0, x**3, x**4], integers)
    case(f"increment_{dtype}", lambda x: paddle.increment(x * x, 3), given([4], dtype))
case("log_empty", paddle.log, rand(0, 3))
case("sin_of_large_angles", paddle.sin, rand(37, low=-1e6, high=1e6))
case("near_zero", lambda x: [x.expm1(), x.log1p()], rand(37, low=-1e-7, high=1e-7))
case("round_ties", paddle.round, given([-2.5, -0.5, 0.49999997, 0.5, 1.5, 2.5, 8388609]))
case("round_decimals", lambda x: [x.round(2), x.round(-1)], rand(37, high=90), only=PIR)
case("logit_eps", paddle.logit, given([0, 0.01, 0.5, 1]), 0.1)
for exponent in (1, 2, 3, 0.5, -1.5, 0):
    case(f"pow_{exponent}".replace(".", "_").replace("-", "m"), paddle.pow, rand(37), exponent)
legacy_case("pow_tensor", "pow", X=rand(9, low=1), FactorTensor=given([1.5]))

x = rand(3, 37)
case("celu_alpha", F.celu, x, 0.3)
case("elu_alpha", F.elu, x, 2.5)
case("selu_factors", F.selu, x, 1.5, 0.7)
case("shrink_thresholds", lambda x: [F.hardshrink(x, 1.5), F.softshrink(x, 1.5)], x)
case("hardtanh_range", F.hardtanh, x, -0.5, 2.0)
case("softplus_beta", F.softplus, x, 2.0, 3.0)
case("stanh", paddle.stanh, x, 0.5, 2.0)
case("thresholded_relu_value", F.thresholded_relu, x, -0.5, 7.0, only=PIR)
case("rrelu", F.rrelu, x, 0.1, 0.4, training=False, only=PIR)
case(
    "rrelu_legacy",
    lambda x: F.rrelu(x, 0.1, 0.4, False),
    x,
    only=PDMODEL,
    oracle=lambda x: F.leaky_relu(x, 0.25),
)
case("prelu_one_slope", F.prelu, x, rand(1).stored())
case("prelu_channels", F.prelu, rand(2, 3, 4, 5).dynamic(0, 2, 3), rand(3).stored())
case("prelu_matrix", F.prelu, rand(2, 3), rand(3).stored())
case("prelu_channels_last", F.prelu, rand(2, 4, 5, 3), rand(3), "NHWC")
legacy_case("prelu_elements", "prelu", X=rand(2, 3, 4), Alpha=rand(1, 3, 4), mode="element")
for axis in (0, -1):
    case(f"log_softmax_{axis + 1}", F.log_softmax, rand(5, 37, low=-20, high=20), axis)
case("log_softmax_0d", lambda x: F.log_softmax(x) + x, rand())
case("maxout", F.maxout, rand(2, 6, 3, 4), 3)
case("maxout_channels_last", F.maxout, rand(2, 3, 4, 6), 2, 3)
case("swiglu", lambda x: [c_ops.swiglu(x, x * x), c_ops.swiglu(x, None)], rand(3, 8), only=PIR)
case("share_data", lambda x: x.detach() * x, x, only=PDMODEL)

scores, mask = rand(2, 3, 4, 4), rand(2, 1, 4, 4)
case(
    "fused_softmax_mask",
    paddle.incubate.softmax_mask_fuse,
    scores,
    mask,
    oracle=lambda x, mask: F.softmax(x + mask),
)
case(
    "causal_softmax",
    paddle.incubate.softmax_mask_fuse_upper_triangle,
    scores,
    oracle=lambda x: F.softmax(x + paddle.triu(paddle.full_like(x, -inf), 1)),
)
