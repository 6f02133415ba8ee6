"""Softmax, layer norm, and batch norm with stored statistics."""

from harness.dsl import F, case, given, inf, nan, rand, weight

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
