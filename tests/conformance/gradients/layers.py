"""Products, reductions, reshaping, and the layers of a network."""

from harness.dsl import PIR, F, case, given, paddle, rand, weight


def small(*shape, **options):
    return rand(*shape, low=-1, high=1, **options)


PRODUCTS = {
    "matrices": ([5, 7], [7, 3], False, False),
    "vectors": ([7], [7], False, False),
    "vector_left": ([7], [2, 7, 3], False, False),
    "vector_right": ([2, 5, 7], [7], False, False),
    "broadcast": ([2, 1, 5, 7], [1, 3, 7, 4], False, False),
    "transpose_x": ([2, 7, 5], [7, 3], True, False),
    "transpose_y": ([2, 5, 7], [3, 7], False, True),
    "transpose_both": ([2, 7, 5], [2, 3, 7], True, True),
}
for label, (x, y, *transposes) in PRODUCTS.items():
    case(f"matmul_{label}", paddle.matmul, small(*x), small(*y), *transposes)
case("linear", F.linear, small(2, 3, 5).dynamic(0), weight(5, 4), weight(4))

x = small(2, 3, 4)
for name in ("sum", "mean", "max", "min"):
    op = getattr(paddle, name)
    case(name, lambda op, x: [op(x), op(x, 1), op(x, [0, -1], keepdim=True)], op, x)
case("sum_to_float64", paddle.sum, x, 1, "float64", only=PIR)
case("reduce_as", lambda x: paddle.reduce_as(x, paddle.ones([3, 1])), x, only=PIR)
case("views", lambda x: [x.reshape([4, -1]), x.flatten(1), x.unsqueeze(1).squeeze(1)], x)
case("transpose", paddle.transpose, x, [1, 2, 0])
case("concat", paddle.concat, [x, small(2, 1, 4), small(2, 5, 4)], 1)
case("stack", paddle.stack, [x, small(2, 3, 4)], -1)
case("split", lambda x: [x.split([1, 3], 2)[1], x.split(3, 1), x.unstack(1)], x)
case("slice", lambda x: [x[1], x[:, 1:, :-1]], x)
case("expand", lambda x: [x.expand([2, 3, 4]), x.expand_as(paddle.ones([3, 5]))], small(3, 1))
case("gather", paddle.gather, x, given([1, 0, 1], "int64"))
# Paddle 2.6 gives every outer slice the gradient of the first.
case("gather_inner", paddle.gather, x, given([2, 0, 2], "int64"), 1, only=PIR)
case("take_along_axis", paddle.take_along_axis, x, rand(2, 3, 6, low=0, high=3, dtype="int64"), 2)
case("flip", paddle.flip, x, [0, 2])
case("softmax", lambda x: [F.softmax(x), F.softmax(x, 0), F.log_softmax(x, 1)], rand(2, 3, 4))

labels = given([3, 0, 4, 1], "int64")
case("cross_entropy", F.cross_entropy, rand(4, 5), labels)
case("cross_entropy_ignored", F.cross_entropy, rand(4, 5), labels, ignore_index=4)
case("cross_entropy_axis", F.cross_entropy, rand(2, 5, 2), given([[3, 0], [4, 1]], "int64"), axis=1)
case(
    "cross_entropy_of_chances",
    lambda x, y: F.cross_entropy(F.softmax(x), y, use_softmax=False),
    rand(4, 5),
    labels,
)
case(
    "cross_entropy_soft",
    lambda x: F.cross_entropy(x, F.softmax(paddle.eye(4, 5)), soft_label=True),
    rand(4, 5),
)

image = small(2, 4, 7, 6)
CONVOLUTIONS = {
    "plain": {},
    "strided": {"stride": [2, 3], "padding": [1, 2]},
    "dilated": {"dilation": 2, "padding": [1, 0, 2, 1]},
    "same": {"stride": 2, "padding": "SAME"},
}
for label, options in CONVOLUTIONS.items():
    case(f"conv_{label}", F.conv2d, image, weight(5, 4, 3, 2), weight(5), **options)
    case(f"transposed_{label}", F.conv2d_transpose, image, weight(4, 3, 3, 2), **options)
case("conv_grouped", F.conv2d, image, weight(6, 2, 3, 3), groups=2)
case("conv_depthwise", F.conv2d, image, weight(4, 1, 3, 3), padding=1, groups=4)
case("conv_nhwc", F.conv2d, image, weight(5, 6, 3, 3), data_format="NHWC")
case("transposed_grouped", F.conv2d_transpose, image, weight(4, 3, 2, 2), stride=2, groups=2)
case("transposed_larger", F.conv2d_transpose, image, weight(4, 3, 3, 3), stride=2, output_padding=1)

for name in ("max_pool2d", "avg_pool2d"):
    case(name, getattr(F, name), image, 3, 2, 1)
    case(f"{name}_ceil", getattr(F, name), image, [2, 3], 2, ceil_mode=True)
    case(f"{name}_nhwc", getattr(F, name), image, 2, data_format="NHWC")
case("max_pool2d_ties", lambda x: F.max_pool2d(x + 1, 2), given([[[[1, 1], [1, 0]]]]))
case("avg_pool2d_with_padding", F.avg_pool2d, image, 3, 2, 1, exclusive=False)
case("adaptive_pool", lambda x: [F.adaptive_avg_pool2d(x, size) for size in (1, [3, 4])], image)


def batch_norm(x, scale, bias, **options):
    """Paddle gives no gradient by the statistics, so they are no weights here."""
    mean, variance = paddle.linspace(-1, 1, 4), paddle.linspace(0.5, 2, 4)
    return F.batch_norm(x, mean, variance, scale, bias, **options)


case("batch_norm", batch_norm, image, weight(4), weight(4))
case("batch_norm_nhwc", batch_norm, small(2, 3, 3, 4), weight(4), weight(4), data_format="NHWC")
case(
    "batch_norm_of_batch",
    batch_norm,
    image,
    weight(4),
    weight(4),
    training=True,
    use_global_stats=False,
    only=PIR,
)
case("layer_norm", F.layer_norm, x, [4], weight(4), weight(4))
case("layer_norm_two_axes", F.layer_norm, x, [3, 4], weight(12), weight(12))
case("layer_norm_plain", F.layer_norm, x, [4])
ids = given([[1, 4, 1], [0, 2, 2]], "int64")
case("embedding", F.embedding, ids, weight(5, 3))
case("embedding_padded", F.embedding, ids, weight(5, 3), padding_idx=2)
