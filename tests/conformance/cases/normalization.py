"""Softmax, and the ops that normalise."""

from harness.dsl import (
    PDMODEL,
    PIR,
    F,
    c_ops,
    case,
    given,
    inf,
    legacy_case,
    legacy_op,
    nan,
    nn,
    paddle,
    rand,
    weight,
)

for label, axis in {"first": 0, "middle": 1, "last": -1, "negative": -2}.items():
    case(f"softmax_{label}_axis", F.softmax, rand(3, 5, 7, 19).dynamic(), axis)
case("softmax_long_rows", F.softmax, rand(3, 6625))
case("softmax_one_class", F.softmax, rand(4, 1))
case("softmax_large_logits", F.softmax, rand(3, 19, low=990, high=1000))
case("softmax_negative_logits", F.softmax, rand(3, 19, low=-1000, high=-990))
case("softmax_masked", F.softmax, given([[1, -inf, 2], [-inf, -inf, 0]]))
case("softmax_float64", F.softmax, rand(3, 7, dtype="float64"))
case("softmax_0d", F.softmax, rand())
case("softmax_empty", F.softmax, rand(0, 5))

case("layer_norm", F.layer_norm, rand(2, 5, 120).dynamic(0, 1), 120, weight(120), weight(120))
case("layer_norm_two_axes", F.layer_norm, rand(2, 5, 7), [5, 7], weight(35), weight(35))
case("layer_norm_bare", F.layer_norm, rand(3, 19), 19)
case("layer_norm_scale_only", F.layer_norm, rand(3, 19), 19, weight=weight(19))
case("layer_norm_bias_only", F.layer_norm, rand(3, 19), 19, bias=weight(19))
case("layer_norm_fed_parameters", F.layer_norm, rand(3, 19), 19, rand(19), rand(19))
case("layer_norm_epsilon", F.layer_norm, rand(3, 19, low=-0.02, high=0.02), 19, epsilon=1e-3)
case("layer_norm_constant_row", F.layer_norm, given([[2] * 8]), 8, weight(8), weight(8))
case("layer_norm_far_from_zero", F.layer_norm, rand(3, 64, low=99, high=101), 64)
case("layer_norm_special", F.layer_norm, given([[1, nan, 2], [1, inf, 2], [1, 2, 4]]), 3)
case("layer_norm_float64", F.layer_norm, rand(3, 7, dtype="float64"), 7)


def statistics(channels, dtype="float32"):
    """Mean, variance, scale and bias."""
    other = weight(channels, dtype=dtype)
    return other, rand(channels, low=0.1, high=2, dtype=dtype).stored(), other, other


case("batch_norm", F.batch_norm, rand(2, 13, 5, 7).dynamic(0, 2, 3), *statistics(13))
case("batch_norm_nhwc", F.batch_norm, rand(2, 5, 7, 13), *statistics(13), data_format="NHWC")
case("batch_norm_2d", F.batch_norm, rand(4, 7), *statistics(7))
case("batch_norm_3d", F.batch_norm, rand(2, 7, 5), *statistics(7), data_format="NCL")
case("batch_norm_5d", F.batch_norm, rand(2, 3, 2, 4, 5), *statistics(3), data_format="NCDHW")
case("batch_norm_epsilon", F.batch_norm, rand(2, 3, 4, 5), *statistics(3), epsilon=1e-3)
case(
    "batch_norm_global_stats", F.batch_norm, rand(2, 3, 4, 5), *statistics(3), use_global_stats=True
)
case("batch_norm_fed", F.batch_norm, rand(2, 3, 4), rand(3), rand(3, low=0.1), rand(3), rand(3))
case("batch_norm_special", F.batch_norm, given([[nan, inf, 1], [1, 2, -inf]]), *statistics(3))
case("batch_norm_float64", F.batch_norm, rand(2, 3, 4, dtype="float64"), *statistics(3, "float64"))
case(
    "batch_norm_keeps_input",
    lambda x, *rest: F.batch_norm(x, *rest) * x,
    rand(2, 3, 4, 5),
    *statistics(3),
)

LAYOUTS = {
    "2d": (rand(5, 6), "NC"),
    "3d": (rand(2, 6, 5), "NCL"),
    "4d": (rand(2, 6, 5, 7).dynamic(0, 2, 3), "NCHW"),
    "5d": (rand(2, 6, 3, 4, 5), "NCDHW"),
    "nhwc": (rand(2, 5, 7, 6), "NHWC"),
}
for label, (x, layout) in LAYOUTS.items():
    how = {"training": True, "use_global_stats": False, "data_format": layout}
    case(f"batch_norm_of_batch_{label}", F.batch_norm, x, *statistics(6), **how, only=PIR)
    case(
        f"group_norm_{label}",
        lambda x, name: nn.GroupNorm(2, 6, data_format=name)(x),
        x,
        "NHWC" if label == "nhwc" else "NCHW",
    )


x, last, vector = rand(2, 6, 5, 7).dynamic(0), rand(2, 5, 7, 6), weight(6)


case("group_norm", F.group_norm, x, 3, 1e-2, vector, vector, only=PIR)
case("group_norm_last", F.group_norm, last, 3, 1e-2, vector, vector, "NHWC", only=PIR)
legacy_case(
    "group_norm_legacy", "group_norm", X=x, Scale=vector, Bias=vector, groups=3, epsilon=0.01
)
legacy_case(
    "group_norm_scale_only", "group_norm", X=last, Scale=vector, groups=6, data_layout="NHWC"
)
legacy_case("group_norm_bias_only", "group_norm", X=x, Bias=vector, groups=1)

case("instance_norm", F.instance_norm, x, weight=vector, bias=vector, eps=1e-3)
case("instance_norm_bare", F.instance_norm, rand(2, 3, 19))
case("instance_norm_5d", F.instance_norm, rand(2, 6, 3, 4, 5), weight=vector, bias=vector)

for layout, operand in {"NCHW": x, "NHWC": last, "AnyLayout": rand(2, 6, 5, 6)}.items():
    legacy_case(
        f"affine_channel_{layout}",
        "affine_channel",
        X=operand,
        Scale=vector,
        Bias=vector,
        data_layout=layout,
    )
    case(
        f"affine_channel_pir_{layout}",
        c_ops.affine_channel,
        operand,
        vector,
        vector,
        layout,
        only=PIR,
    )
    legacy_case(
        f"lrn_{layout}", "lrn", X=operand, n=3, k=1.5, alpha=0.1, beta=0.6, data_format=layout
    )
case("local_response_norm", F.local_response_norm, rand(2, 6, 5, 7), 4, alpha=0.1)

legacy_case("norm", "norm", X=x, axis=1, epsilon=0.5)
case("norm_pir", lambda x: c_ops.norm(x, -1, 0.5, False)[0], x, only=PIR)


def plain_rms_norm(x, norm_weight, norm_bias=0, residual=None, bias=0):
    """Stands in for the CPU kernel that Paddle lacks."""
    total = x if residual is None else x + residual + bias
    power = paddle.mean(total * total, [2, 3], keepdim=True)
    out = total * paddle.rsqrt(power + 0.5) * norm_weight + norm_bias
    return out if residual is None else [out, total]


def rms_norm(**slots):
    # Shape inference needs a kernel too, so it is turned off. PIR has no such switch.
    paddle.base.framework.Operator.OP_WITHOUT_KERNEL_SET.add("rms_norm")
    results = {"out": 1, "residual_out": 1} if "residual" in slots else None
    return legacy_op(
        "rms_norm",
        results=results,
        epsilon=0.5,
        begin_norm_axis=2,
        quant_scale=-1.0,
        quant_round_type=0,
        quant_max_bound=0.0,
        quant_min_bound=0.0,
        **slots,
    )


matrix = weight(5, 7)
how = {"x": x, "norm_weight": matrix, "oracle": plain_rms_norm, "only": PDMODEL}
case("rms_norm", rms_norm, **how)
case("rms_norm_bias", rms_norm, norm_bias=matrix, **how)
case("rms_norm_residual", rms_norm, norm_bias=matrix, residual=x, bias=weight(7), **how)
