"""NaN and the infinities, in the kernels that fuse ops or reorder their arithmetic."""

import numpy as np

from harness.dsl import F, case, given, inf, nan, paddle, rand, weight

SPECIALS = {"nan": [nan], "infinity": [inf], "mixed": [nan, inf, -inf]}

ACTIVATIONS = {
    **{
        name: getattr(F, name)
        for name in (
            *("relu", "relu6", "leaky_relu", "hardswish", "hardsigmoid", "hardtanh", "sigmoid"),
            *("swish", "silu", "gelu", "tanh", "celu", "elu", "selu", "hardshrink", "softshrink"),
            *("tanhshrink", "log_sigmoid", "softplus", "mish", "softsign", "thresholded_relu"),
        )
    },
    "relu_scaled": lambda x: F.relu(x) * 2 + 1,
    "relu_negated": lambda x: F.relu(x) * -2 + 1,
    "relu_of_clip": lambda x: F.relu(paddle.clip(x, 0.5, 1.0)),
}


def sprinkled(specials, share, *shape, dtype="float32"):
    """An input in which that share of the values is drawn from `specials`."""
    random = np.random.default_rng(0)
    values = random.uniform(-2, 2, shape)
    chosen = random.choice(values.size, max(round(share * values.size), 1), replace=False)
    values.flat[chosen] = np.resize(specials, chosen.size)
    return given(values.tolist(), dtype)


for name, activation in ACTIVATIONS.items():
    case(
        f"linear_{name}",
        lambda x, w, activation=activation: activation(paddle.matmul(x, w)),
        given([[nan, 1], [inf, 1], [-inf, 1], [0.5, 1]]),
        weight(2, 19),
    )

for label, specials in SPECIALS.items():
    case(
        f"winograd_{label}",
        lambda x, w, b: [F.conv2d(x, w, b, padding=1), F.relu(F.conv2d(x, w, b))],
        sprinkled(specials, 0.002, 2, 16, 11, 13),
        weight(24, 16, 3, 3),
        rand(24).stored(),
    )
    case(
        f"depthwise_{label}",
        lambda x, w: F.relu(F.conv2d(x, w, padding=1, groups=19)),
        sprinkled(specials, 0.02, 1, 19, 7, 11),
        weight(19, 1, 3, 3),
    )
    for dtype in ("float32", "float64"):
        case(
            f"max_pool_{label}_{dtype}",
            lambda x: [
                F.max_pool2d(x, 2),
                F.max_pool2d(x, 3, stride=2, padding=1),
                F.max_pool2d(x, [7, 6]),
                F.max_pool3d(x.reshape([1, 2, 19, 7, 6]), 2),
                *F.max_pool2d(x, 2, return_mask=True),
            ],
            sprinkled(specials, 0.3, 2, 19, 7, 6, dtype=dtype),
        )
        for classes in (5, 8, 19, 32):
            case(
                f"softmax_{label}_{classes}_{dtype}",
                lambda x: [F.softmax(x), F.softmax(x.transpose([1, 0]), 0), F.log_softmax(x)],
                sprinkled(specials, 0.5 / classes, 80, classes, dtype=dtype),
            )

case("softmax_all_masked", F.softmax, given([[-inf] * 16]))
case("log_of_softmax", lambda x: [F.softmax(x).log(), F.log_softmax(x)], given([[0, -inf, -100]]))
case("max_pool_of_minus_infinity", F.max_pool2d, given([[[[-inf] * 2] * 2]], "float64"), 2)
