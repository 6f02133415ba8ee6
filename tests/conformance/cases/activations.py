"""Functions of one tensor, value by value."""

from harness.dsl import PIR, F, c_ops, case, given, inf, legacy_case, nan, paddle, rand

FUNCTIONS = {
    "sqrt": paddle.sqrt,
    "exp": paddle.exp,
    "relu": F.relu,
    "relu6": F.relu6,
    "leaky_relu": F.leaky_relu,
    "sigmoid": F.sigmoid,
    "tanh": paddle.tanh,
    "swish": F.swish,
    "silu": F.silu,
    "gelu": F.gelu,
    "gelu_tanh": lambda x: F.gelu(x, approximate=True),
    "hardsigmoid": F.hardsigmoid,
    "hardswish": F.hardswish,
}

for name, function in FUNCTIONS.items():
    case(name, function, rand(3, 5, 37, low=-8, high=8).dynamic())
    case(f"{name}_near_zero", function, rand(67, low=-1e-3, high=1e-3))
    case(f"{name}_far", function, given([-1000, -100, -30, 1, 30, 100, 1000]))
    case(f"{name}_corners", function, given([-6, -3, -0.0, 0, 3, 6]))
    case(f"{name}_float64", function, rand(3, 7, dtype="float64"))
    case(f"{name}_0d", function, given(0.75))
    case(f"{name}_empty", function, rand(2, 0, 3))
    # Nineteen values fill whole vectors and leave a tail.
    case(f"{name}_nan", function, given([nan, 1] * 9 + [nan]))
    if name != "sqrt":  # Paddle's vectorised root of infinity is NaN, which is not worth copying.
        case(f"{name}_infinity", function, given([inf, -inf, 1] * 6 + [-inf]))

case("sigmoid_negative_tail", F.sigmoid, rand(67, low=-30, high=-20))
case("relu_in_place", lambda x: c_ops.relu_(x + x), rand(3, 7), only=PIR)
case("leaky_relu_slope", F.leaky_relu, rand(3, 7), 0.3)
case("leaky_relu_steep", F.leaky_relu, rand(3, 7), 2.5)
case("leaky_relu_negative_slope", F.leaky_relu, rand(3, 7), -0.5)
case("hardsigmoid_slope_offset", F.hardsigmoid, rand(3, 7), slope=0.2, offset=0.4)
legacy_case("hardsigmoid_defaults", "hard_sigmoid", X=rand(3, 7), slope=None, offset=None)
legacy_case("leaky_relu_default", "leaky_relu", X=rand(3, 7, high=0), alpha=None)

for mode in ("upscale_in_train", "downscale_in_infer"):
    case(f"dropout_{mode}", F.dropout, rand(3, 37), 0.3, training=False, mode=mode)
    case(f"dropout_{mode}_all", F.dropout, rand(3, 7), 1.0, training=False, mode=mode)
    case(f"dropout_{mode}_tensor", F.dropout, rand(3, 7), given([0.25]), training=False, mode=mode)
case("dropout_float64", F.dropout, rand(7, dtype="float64"), 0.3, training=False)
for label, mode in {"downgrade_in_infer": "downgrade_in_infer", "no_mode": None}.items():
    legacy_case(
        f"dropout_{label}",
        "dropout",
        X=rand(3, 7),
        dropout_prob=0.2,
        is_test=True,
        dropout_implementation=mode,
    )
