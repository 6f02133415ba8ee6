"""Constants, copies, casts and shapes."""

from harness.dsl import PDMODEL, PIR, c_ops, case, given, inf, legacy_case, nan, paddle, rand

DTYPES = ("bool", "int8", "uint8", "int16", "int32", "int64", "float16", "float32", "float64")
LEGACY_INT32, LEGACY_INT64, LEGACY_FLOAT32 = 2, 3, 5

for dtype in DTYPES:
    # Every dtype holds these values, or has a defined way to truncate them.
    values = given([0, 0.5, 1, 2.75, 100, 127] * 3, dtype)
    only = PIR if dtype == "int8" else None
    case(f"cast_from_{dtype}", lambda x: [paddle.cast(x, to) for to in DTYPES], values, only=only)
# Paddle 2.6 truncates to float16, where Paddle 3 rounds to nearest.
case("cast_rounds_to_float16", paddle.cast, rand(37), "float16", only=PIR)
case("cast_truncates", paddle.cast, given([-2.9, -0.5, 0.5, 1.5, 2.5, 2.9]), "int32")
case("cast_wraps", paddle.cast, given([2**32 + 5, 2**31, -(2**31) - 1], "int64"), "int32")
case("cast_special_to_bool", paddle.cast, given([nan, inf, 0, -0.0, 1e-30, -1]), "bool")
case("cast_special_to_float64", paddle.cast, given([nan, inf, -inf, 1]), "float64")
case("cast_overflows_float32", paddle.cast, given([1e300, -1e300, 1], "float64"), "float32")
case("cast_through_bfloat16", lambda x: x.cast("bfloat16").cast("float32"), given([1, -2.5, 384]))
case("cast_0d", paddle.cast, given(2.5), "int64")
case("cast_empty", paddle.cast, rand(0, 3), "int32")

for dtype in ("bool", "int32", "int64", "float32", "float64"):
    case(f"assign_{dtype}", paddle.assign, rand(2, 5, dtype=dtype))
    case(f"full_{dtype}", paddle.full, [2, 3], 7, dtype)
case("assign_0d", paddle.assign, rand())
case("assign_empty", paddle.assign, rand(0, 2))
case("assign_weight", lambda x, w: [x + w, paddle.assign(w)], rand(3), rand(3).stored())
case("assign_twice", lambda x: [paddle.assign(x), paddle.assign(x)], rand(2, 3))

case("full_fraction", paddle.full, [5], -0.1)
case("full_0d", paddle.full, [], 2.5)
case("full_empty", paddle.full, [2, 0], 1.0)
case("full_infinity", lambda: [paddle.full([2], inf), paddle.full([2], -inf)])
case("full_nan", paddle.full, [2], nan, only=PDMODEL)  # Paddle 3.3 cannot read back a NaN.
case("full_large_integer", paddle.full, [2], 2**40 + 1, "int64")
case("full_shape_tensor", paddle.full, given([2, 3], "int32"), 1.5)
case("full_shape_list", paddle.full, [given([4], "int32"), 3], 1.5)
case("full_value_tensor", paddle.full, [2, 3], given([2.5]))
case(
    "full_int_array",
    lambda x: x + c_ops.full_int_array([3, -1, 2**40], x.dtype, paddle.CPUPlace()),
    rand(3, dtype="int64"),
    only=PIR,
)
legacy_case(
    "full_str_value_wins",
    "fill_constant",
    shape=[2],
    dtype=LEGACY_INT64,
    value=1.0,
    str_value="16777217",
)
legacy_case(
    "full_str_value_decimal", "fill_constant", shape=[2], dtype=LEGACY_INT32, str_value="-3.0"
)
legacy_case(
    "full_no_str_value", "fill_constant", shape=[2], dtype=LEGACY_FLOAT32, value=2.5, str_value=None
)

for label, attributes in {
    "first_axis": {"shape": [-1, 4], "dtype": LEGACY_FLOAT32, "value": 1.5},
    "other_axes": {
        "shape": [2, -1, 3],
        "dtype": LEGACY_INT64,
        "value": 7.0,
        "input_dim_idx": 1,
        "output_dim_idx": 1,
    },
}.items():
    legacy_case(
        f"full_batch_size_like_{label}",
        "fill_constant_batch_size_like",
        Input=rand(3, 5).dynamic(),
        **attributes,
    )
case(
    "full_batch_size_like",
    lambda x: c_ops.full_batch_size_like(x, [2, -1, 3], x.dtype, 1.5, 0, 1, paddle.CPUPlace()),
    rand(5, 4).dynamic(),
    only=PIR,
)

case("shape", paddle.shape, rand(2, 3, 4))
case("shape_dynamic", paddle.shape, rand(2, 3, 4).dynamic())
case("shape_of_integers", paddle.shape, rand(5, dtype="int64").dynamic())
case("shape_0d", paddle.shape, rand())
case("shape_empty", paddle.shape, rand(2, 0).dynamic())
case("shape_int32", c_ops.shape, rand(2, 3).dynamic(), only=PIR)


def shares_drawn(weights):
    """Rounded to halves of a tenth, far coarser than the noise of this many draws."""
    drawn = paddle.multinomial(weights, 40_000, replacement=True)
    return paddle.round(paddle.mean(paddle.nn.functional.one_hot(drawn, 4), axis=1) * 20)


case("multinomial", shares_drawn, given([[1, 0, 6, 3], [2, 2, 0, 1]]))
case(
    "multinomial_once_each", lambda x: paddle.sort(paddle.multinomial(x, 3)), given([5, 0, 1, 0, 2])
)
