"""Binary arithmetic with broadcasting, scale and clip."""

from harness.dsl import (
    PIR,
    c_ops,
    case,
    given,
    inf,
    legacy_case,
    nan,
    paddle,
    rand,
)

LEGACY_NAMES = {
    "add": "elementwise_add",
    "subtract": "elementwise_sub",
    "multiply": "elementwise_mul",
    "divide": "elementwise_div",
    "maximum": "elementwise_max",
    "minimum": "elementwise_min",
}
BROADCASTS = {
    "same_shape": ([3, 37], [3, 37]),
    "row": ([2, 3, 19], [19]),
    "channel": ([2, 5, 3, 7], [1, 5, 1, 1]),
    "left_smaller": ([5, 1], [2, 5, 9]),
    "both_stretch": ([2, 1, 4, 1, 3], [3, 1, 5, 1]),
    "0d_left": ([], [3, 11]),
    "0d_right": ([3, 11], []),
    "0d": ([], []),
    "empty": ([0, 3], [0, 3]),
}
LEGACY_AXES = {
    "axis0": ([3, 3, 3], [3], 0),
    "axis1": ([2, 4, 4, 4], [4, 4], 1),
    "axis1_left_smaller": ([3], [2, 3, 3], 1),
}
SPECIAL = [nan, inf, -inf, 0, 1.5, -2]


def divisor(*shape, dtype="float32"):
    return rand(*shape, low=1, high=5, dtype=dtype)


for name, legacy_name in LEGACY_NAMES.items():
    op = getattr(paddle, name)
    right = divisor if name == "divide" else rand
    for label, (x, y) in BROADCASTS.items():
        case(f"{name}_{label}", op, rand(*x), right(*y))
    for label, (x, y, axis) in LEGACY_AXES.items():
        legacy_case(f"{name}_{label}", legacy_name, X=rand(*x), Y=right(*y), axis=axis)
    for dtype in ("float64", "int32", "int64"):
        case(
            f"{name}_{dtype}", op, rand(4, 9, low=-50, high=50, dtype=dtype), right(9, dtype=dtype)
        )
    case(f"{name}_weight", op, rand(2, 3, 5).dynamic(), right(3, 1).stored())
    case(f"{name}_special", op, given([[value] for value in SPECIAL[1:]]), given([SPECIAL]))
    # Paddle 2.6 loses a NaN on the left of maximum and minimum; Paddle 3 keeps it.
    only = PIR if name in ("maximum", "minimum") else None
    case(f"{name}_nan_left", op, given([nan]), given(SPECIAL), only=only)

case("add_large", paddle.add, rand(3, 129, 131), rand(129, 1))
case("add_empty_broadcast", paddle.add, rand(2, 0, 3), rand(1, 3), only=PIR)
case("add_to_itself", lambda x: x + x, rand(2, 9))
case("add_int64_exact", paddle.add, given([2**60 + 1, -(2**60)], "int64"), given([2, 1], "int64"))
case("add_in_place", lambda x, y: c_ops.add_(x * y, y), rand(2, 9), rand(9), only=PIR)
case("python_operators", lambda x: (2 - x) * 3 / (x * x + 1) - (-x), rand(2, 9))
legacy_case("add_trailing_ones", "elementwise_add", X=rand(2, 3, 4, 4), Y=rand(3, 1, 1), axis=1)

case("scale", paddle.scale, rand(3, 37), 2.5, -1.25)
case("scale_bias_first", paddle.scale, rand(3, 37), 2.5, -1.25, bias_after_scale=False)
case("scale_identity", lambda x: paddle.scale(x) * x, rand(3, 5))
case("scale_tensor", paddle.scale, rand(3, 5), given([-0.75]), 2.0)
case("scale_0d", paddle.scale, rand(), 3.0, 1.0)
case("scale_empty", paddle.scale, rand(0, 4), 3.0, 1.0)
case("scale_special", paddle.scale, given(SPECIAL), -2.0, 1.0)
case("scale_special_by_zero", paddle.scale, given(SPECIAL), 0.0, 1.0)
for dtype in ("float64", "int32", "int64"):
    case(f"scale_{dtype}", paddle.scale, rand(3, 7, dtype=dtype), 3.0, -2.0)
case("scale_int32_by_fraction", paddle.scale, rand(21, low=-50, high=50, dtype="int32"), 2.5, 1.5)
case("scale_int64_exact", paddle.scale, given([2**60 + 1, -(2**53) - 1], "int64"), 2.0, 1.0)

case("clip", paddle.clip, rand(3, 37), -1.5, 2.0)
case("clip_min_only", paddle.clip, rand(3, 7), min=0.5)
case("clip_max_only", paddle.clip, rand(3, 7), max=0.5)
case("clip_tensors", paddle.clip, rand(3, 7), given([-1]), given([0.5]))
case("clip_tensor_max", paddle.clip, rand(3, 7), -2.0, given([0.5]))
case("clip_0d", paddle.clip, given(3), -1.0, 1.0)
case("clip_empty", paddle.clip, rand(2, 0), -1.0, 1.0)
case("clip_special", paddle.clip, given(SPECIAL), -1.0, 1.0)
for dtype in ("float64", "int32", "int64"):
    case(f"clip_{dtype}", paddle.clip, rand(3, 7, dtype=dtype), -2, 3)
