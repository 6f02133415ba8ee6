"""Powers, remainders, comparisons and logic, with broadcasting."""

from harness.dsl import PIR, c_ops, case, given, inf, legacy_case, nan, paddle, rand

COMPARISONS = ["equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal"]
SPECIAL = [nan, inf, -inf, 0, 1.5, -2]
COLUMN = [[value] for value in SPECIAL]


def each(names, x, y):
    return [getattr(paddle, name)(x, y) for name in names]


def family(prefix):
    return [f"{prefix}_{name}" for name in ("and", "or", "xor")]


for dtype in ("float32", "float64", "int32", "int64"):
    x, divisors = rand(9, 1, low=-50, high=50, dtype=dtype), given([3, -3, 7, -1], dtype)
    small = rand(4, 9, low=0, high=3, dtype=dtype)
    case(f"remainder_{dtype}", paddle.remainder, x, divisors)
    # Paddle 2.6 truncates both operands of a real floor division first.
    only = PIR if "float" in dtype else None
    case(f"floor_divide_{dtype}", paddle.floor_divide, x, divisors, only=only)
    case(f"pow_{dtype}", paddle.pow, small, rand(9, low=0, high=5, dtype=dtype))
    case(f"fmax_{dtype}", each, ["fmax", "fmin", "heaviside"], x, divisors)
    case(f"compare_{dtype}", each, COMPARISONS, small, rand(9, low=0, high=3, dtype=dtype))
    case(f"add_n_{dtype}", paddle.add_n, [small, small, small])
    case(f"where_{dtype}", paddle.where, rand(4, 9, dtype="bool"), small, small)
case(
    "trunc_divide", c_ops.trunc_divide, rand(9, 1, dtype="int64"), given([3, -2], "int64"), only=PIR
)
legacy_case("mod_axis", "elementwise_mod", X=rand(2, 3, 4), Y=rand(3, low=1), axis=1)
legacy_case("pow_axis", "elementwise_pow", X=rand(2, 3, 4, low=0), Y=rand(3), axis=1)
case("fmax_special", each, ["fmax", "fmin", "atan2"], given(COLUMN), given(SPECIAL), only=PIR)
case("heaviside_at_zero", paddle.heaviside, given([-1, 0, 1]), given([0.25]))
case("atan2", paddle.atan2, rand(3, 9), rand(3, 9))
case("copysign", paddle.copysign, rand(3, 9), rand(9), only=PIR)
case("lerp", paddle.lerp, rand(3, 9), rand(9), rand(3, 1))
case("add_n_of_one", lambda x: paddle.add_n([x]) * x, rand(3))

case("compare_special", each, COMPARISONS[2:], given(COLUMN), given(SPECIAL))
case("equal_special", each, COMPARISONS[:2], given(COLUMN), given(SPECIAL))
case("compare_bool", each, COMPARISONS, rand(9, dtype="bool"), rand(9, dtype="bool"))
case("compare_0d", each, COMPARISONS, rand(), rand())
case("compare_empty", paddle.less_than, rand(0, 3), rand(0, 3))
case("compare_large", each, COMPARISONS, given([2**60, 5], "int64"), given([2**60 + 1], "int64"))
for dtype in ("bool", "int8", "int16", "int32", "int64", "float32"):
    x, y = given([[0], [1], [5]], dtype), given([0, 1, 7], dtype)
    case(f"logical_{dtype}", lambda x, y: [*each(family("logical"), x, y), x.logical_not()], x, y)
for dtype in ("bool", "uint8", "int8", "int16", "int32", "int64"):
    x, y = (rand(*shape, low=-100, high=100, dtype=dtype) for shape in ([4, 9], [9]))
    case(f"bitwise_{dtype}", lambda x, y: [*each(family("bitwise"), x, y), x.bitwise_not()], x, y)
for dtype in ("uint8", "int32", "int64"):
    for is_arithmetic in (True, False):
        x, bits = rand(9, 1, low=-100, high=100, dtype=dtype), given([0, 1, 5, 7, 70], dtype)
        for name in ("bitwise_left_shift", "bitwise_right_shift"):
            op = getattr(paddle, name)
            case(f"{name}_{dtype}_{is_arithmetic}", op, x, bits, is_arithmetic, only=PIR)
case("classify", lambda x: [x.isnan(), x.isinf(), x.isfinite()], given(SPECIAL))

x, y = given([1, 1, 100, nan, inf, 0]), given([1.001, 2, 100.5, nan, inf, 1e-9])
for name in ("isclose", "allclose"):
    op = getattr(paddle, name)
    case(name, op, x, y)
    case(f"{name}_loose", op, x, y, 0.01, 1.5, True)
case("equal_all", lambda x: [x.equal_all(x), x.equal_all(-x), x.equal_all(x[:2])], rand(3))
case("where_broadcast", paddle.where, rand(3, 1, dtype="bool"), rand(4), rand(2, 1, 1))
case("where_special", lambda x: paddle.where(x > 0, x, -x), given(SPECIAL))
case("masked_fill", paddle.masked_fill, rand(3, 4), rand(4, dtype="bool"), -1e9)
