"""Small graphs on which the passes fold, fuse and change layout, or must refrain from it."""

from harness.dsl import PDMODEL, F, case, legacy_op, paddle, rand, tensor, weight

ACTIVATIONS = {
    "relu": F.relu,
    "relu6": F.relu6,
    "leaky_relu": lambda x: F.leaky_relu(x, 0.1),
    "hardswish": F.hardswish,
    "hardsigmoid": F.hardsigmoid,
    "sigmoid": F.sigmoid,
    "swish": F.swish,
    "gelu": F.gelu,
    "tanh": paddle.tanh,
    "clip": lambda x: paddle.clip(x, -1.0, 0.5),
}


def stored(*shape):
    return tensor(rand(*shape, low=-1.5, high=1.5).stored())


def conv(x, channels=None, kernel=3, groups=1, bias=True, **attributes):
    channels = channels or x.shape[1]
    filters = tensor(weight(channels, x.shape[1] // groups, kernel, kernel))
    biases = stored(channels) if bias else None
    return F.conv2d(x, filters, biases, padding=kernel // 2, groups=groups, **attributes)


def pointwise(x, channels=None):
    return conv(x, channels, kernel=1)


def depthwise(x, **attributes):
    return conv(x, groups=x.shape[1], **attributes)


def transposed(x, channels=5, groups=1):
    filters = tensor(weight(x.shape[1], channels // groups, 2, 2))
    return F.conv2d_transpose(x, filters, stored(channels), stride=2, groups=groups)


def norm(x):
    channels = x.shape[1]
    variance = tensor(rand(channels, low=0.2, high=2).stored())
    return F.batch_norm(x, stored(channels), variance, stored(channels), stored(channels))


def linear(x, features=19):
    return F.linear(x, tensor(weight(x.shape[-1], features)), stored(features))


def affine(x):
    return stored(1) * x + stored(1)


def image(channels, batch=2):
    return rand(batch, channels, 6, 10).dynamic(0, 2, 3)


def excite(x):
    return x * F.hardsigmoid(
        pointwise(F.relu(pointwise(F.adaptive_avg_pool2d(x, 1), 4)), x.shape[1])
    )


def inverted_residual(x):
    wide = F.hardswish(norm(pointwise(x, 3 * x.shape[1])))
    return x + norm(pointwise(excite(F.relu(norm(depthwise(wide)))), x.shape[1]))


def pyramid(x):
    fine = conv(x, 8)
    coarse = F.interpolate(conv(fine, stride=2), scale_factor=2)
    return paddle.concat([fine + coarse, coarse], 1)


def shuffle_unit(x):
    left, right = paddle.split(conv(x, 14), 2, 1)
    joined = paddle.concat([left, F.relu(depthwise(right))], 1)
    return conv(joined.reshape([0, 2, 7, 6, 10]).transpose([0, 2, 1, 3, 4]).reshape([0, 14, 6, 10]))


def attention(x):
    heads = linear(x, 48).reshape([0, -1, 3, 2, 8]).transpose([2, 0, 3, 1, 4])
    scores = F.softmax(paddle.matmul(heads[0] * 8**-0.5, heads[1].transpose([0, 1, 3, 2])))
    mixed = paddle.matmul(scores, heads[2]).transpose([0, 2, 1, 3]).reshape([0, -1, 16])
    return F.layer_norm(x + linear(mixed, 16), 16, stored(16), stored(16))


def after(name, producer, consumer, *operands):
    case(name, lambda x, *others: consumer(producer(x), *others), *operands)


PRODUCERS = {"conv": conv, "pointwise": pointwise, "depthwise": depthwise, "transposed": transposed}

for name, activation in ACTIVATIONS.items():
    after(f"conv_norm_{name}", lambda x: norm(conv(x, 13, bias=False)), activation, image(3))
    after(f"depthwise_{name}", depthwise, activation, image(13))
    after(f"linear_{name}", linear, activation, rand(2, 5, 7))
for name, producer in PRODUCERS.items():
    after(f"{name}_norm_activation", producer, lambda y: F.hardswish(norm(y)), image(7))
    after(f"{name}_affine", producer, lambda y: affine(F.hardswish(affine(y))), image(7))
    after(f"{name}_scale", producer, lambda y: F.relu(y * -0.5 + 1), image(7))
    after(f"{name}_norm_after_activation", producer, lambda y: norm(F.relu(y)), image(7))
    after(f"{name}_result_is_shared", producer, lambda y: [y, F.relu(y), norm(y)], image(7))
    # Padding is zero after the shift, not before it, so the shift cannot move into the bias.
    after(f"affine_before_{name}", affine, producer, image(7))
for channels in (1, 3, 7, 13, 50):
    case(f"inverted_residual_{channels}", inverted_residual, image(channels))
    after(f"excite_{channels}", conv, lambda y: y + excite(y), image(channels))

for label, shape in {
    "full": [2, 7, 6, 10],
    "over_batch": [1, 7, 6, 10],
    "per_channel": [7, 1, 1],
    "per_image_channel": [2, 7, 1, 1],
    "per_pixel": [2, 1, 6, 10],
    "per_column": [10],
    "0d": [],
    "raises_rank": [3, 1, 1, 1, 1],
}.items():
    after(f"residual_{label}", conv, lambda y, r: F.relu(y + r), image(7), rand(*shape))
    after(f"stored_addend_{label}", conv, paddle.add, image(7), rand(*shape).stored())
    after(f"stored_factor_{label}", conv, paddle.multiply, image(7), rand(*shape).stored())
case(
    "residual_widens_conv",
    lambda x, r: pointwise(x) + r,
    rand(2, 7, 1, 1).dynamic(0, 2, 3),
    image(7),
)
case("residual_from_input", lambda x: F.relu(x + norm(conv(x))), image(13))
case("residual_after_activation", lambda x: x + F.relu(conv(x)), image(13))
case("residual_of_two_convs", lambda x: F.relu(conv(x, 9) + pointwise(x, 9)), image(7))
case("residual_then_norm", lambda x: norm(conv(x) + x), image(7))
case("residual_made_later", lambda x: conv(x) + F.sigmoid(x), image(7))
after("residual_with_itself", conv, lambda y: y + y, image(7))
after("subtracted_from_constant", conv, lambda y: stored(7, 1, 1) - y, image(7))
after("divided_into_constant", conv, lambda y: stored(1) / (F.relu(y) + 1), image(7))
after("two_activations", conv, lambda y: F.sigmoid(F.relu(y)), image(7))
# A vector as long as the channels still lines up with the last axis.
after("addend_looks_like_bias", conv, lambda y: y + stored(10), image(10))
for axis in (1, 2):
    case(
        f"legacy_addend_axis{axis}",
        lambda x, axis: legacy_op("elementwise_add", X=conv(x), Y=stored(6), axis=axis),
        image(6),
        axis,
        only=PDMODEL,
    )
case(
    "shared_filter",
    lambda x, w: [norm(F.conv2d(x, w)), norm(F.conv2d(x, w)), w * 2],
    image(3),
    weight(5, 3, 3, 3),
)
case(
    "grouped_chain",
    lambda x: norm(conv(F.relu(norm(conv(x, 12, groups=2))), 9, groups=3)),
    image(6),
)
case("grouped_transposed_norm", lambda x: norm(transposed(x, 10, groups=2)), image(6))
case("dilated_chain", lambda x: depthwise(F.relu(norm(conv(x, dilation=2)))), image(7))

for label, axis in {"batch": 0, "channels": 1, "rows": 2, "columns": -1}.items():
    case(
        f"concat_{label}",
        lambda x, a: F.relu(paddle.concat([conv(x), x, conv(x)], a)),
        image(7),
        axis,
    )
    case(f"split_{label}", lambda x, a: paddle.split(conv(x, 14), 2, a), image(3), axis)
    case(f"softmax_{label}", lambda x, a: F.softmax(conv(x), a), image(7), axis)
case(
    "concat_between_convs", lambda x: conv(paddle.concat([conv(x, 1), conv(x, 13)], 1), 7), image(3)
)
after(
    "split_between_convs", conv, lambda y: [conv(p) for p in paddle.split(y, [3, 10], 1)], image(13)
)
after("slice_between_convs", conv, lambda y: conv(y[:, 2:5, 1:]), image(7))
after("pool_between_convs", conv, lambda y: conv(F.max_pool2d(y, 2) + F.avg_pool2d(y, 2)), image(7))
after(
    "resize_between_convs",
    conv,
    lambda y: conv(F.interpolate(y, [9, 7], mode="bilinear")),
    image(7),
)
after("shape_of_conv", conv, lambda y: [paddle.shape(y), conv(y)], image(7))
after("conv_to_sequence", conv, lambda y: linear(y.flatten(2).transpose([0, 2, 1])), image(7))
after("conv_to_channels_last", conv, lambda y: y.transpose([0, 2, 3, 1]), image(7))
after(
    "classifier_head",
    conv,
    lambda y: F.softmax(linear(F.adaptive_avg_pool2d(y, 1).flatten(1))),
    image(7),
)
case("pyramid", pyramid, image(3))
case("shuffle_unit", shuffle_unit, image(3))

after("linear_norm", linear, lambda y: F.relu(norm(y)), rand(4, 7))
after("linear_norm_over_rows", linear, norm, rand(2, 19, 7))
after("linear_residual", linear, paddle.add, rand(2, 5, 7), rand(2, 5, 19))
after("linear_row_addend", linear, lambda y: y + stored(19, 1), rand(19, 7))
after("linear_affine", linear, affine, rand(4, 7))
case("attention", attention, rand(2, 9, 16, low=-1, high=1).dynamic(0, 1))
case(
    "constant_subgraph",
    lambda x: x + F.relu(stored(3, 4) * stored(4)).transpose([1, 0]),
    rand(4, 3),
)
