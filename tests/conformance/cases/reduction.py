"""Reductions, norms and running totals."""

from harness.dsl import PIR, c_ops, case, given, inf, legacy_case, nan, paddle, rand

AXES = [None, 0, -1, [1, 2], [0, 2], [3, 0, 1]]
REAL = ["sum", "mean", "max", "min", "prod", "amax", "amin", "logsumexp"]


def over_all_axes(op, x):
    return [op(x, axis, keepdim=keepdim) for axis in AXES for keepdim in (False, True)]


for name in REAL:
    op = getattr(paddle, name)
    case(name, over_all_axes, op, rand(2, 3, 5, 19, low=0.7, high=1.35).dynamic())
    case(f"{name}_float64", op, rand(3, 37, dtype="float64"), 1)
    case(f"{name}_0d", op, rand())
for name in ("sum", "max", "min", "prod"):
    op = getattr(paddle, name)
    for dtype in ("int32", "int64"):
        case(f"{name}_{dtype}", op, rand(3, 7, low=1, high=5, dtype=dtype), 1)
    case(f"{name}_axis_tensor", op, rand(2, 3, 4), given([0, 2], "int64"))
    case(f"{name}_special", op, given([[1, inf], [-inf, -inf], [nan, 1], [1, nan]]), 1, only=PIR)
for name in ("all", "any"):
    case(name, over_all_axes, getattr(paddle, name), rand(2, 2, 2, 3, dtype="bool"))
case("any_of_numbers", paddle.any, given([[0, 0.5], [0, 0]]), 1, only=PIR)
case("sum_bool", paddle.sum, rand(3, 37, dtype="bool"), 1)
case("sum_to_dtype", lambda x: [x.sum(0, "float64"), x.sum(0, "int32")], rand(9, 3))
case("sum_long", lambda x: [x.sum(0), x.T.sum(1), x.mean(1)], rand(9001, 5, low=0))
case("sum_wide", paddle.sum, rand(3, 700), 0)
case("sum_empty", lambda x: [x.sum(0), x.sum(1), x.prod(0)], rand(0, 3), only=PIR)
case("mean_all", c_ops.mean_all, rand(3, 5), only=PIR)
legacy_case("mean_all_legacy", "mean", X=rand(3, 5))
legacy_case("reduce_all_overrides_dim", "reduce_max", X=rand(3, 5), dim=[1], reduce_all=True)
case("logsumexp_large", paddle.logsumexp, rand(3, 9, low=900, high=1000), 1)
case("variance", lambda x: [x.var(), x.std([0, 2], False, True)], rand(3, 4, 5))
case("var_op", c_ops.var, rand(3, 4, 5), [0, 2], True, True, 1.0, only=PIR)

x = rand(3, 4, 5)
for label, order in {"0": 0, "1": 1, "2": 2, "3": 3, "max": inf, "min": -inf}.items():
    case(f"p_norm_{label}", lambda x, p: [x.norm(p, 1), x.norm(p, -1, True), x.norm(p)], x, order)
    case(f"dist_{label}", paddle.dist, x, rand(4, 1), order)
case("frobenius_norm", paddle.linalg.norm, x, "fro", [1, 2])

for dtype in ("float32", "float64", "int32", "int64"):
    x = rand(3, 4, 5, low=1, high=3, dtype=dtype)
    case(f"cumsum_{dtype}", lambda x: [x.cumsum(), x.cumsum(0), x.cumsum(-1)], x)
    case(f"cumprod_{dtype}", lambda x: [x.cumprod(1), x.cumprod(-1)], x)
    case(f"cummax_{dtype}", lambda x: [paddle.cummax(x, 1), paddle.cummin(x, -1, "int32")], x)
legacy_case("cumsum_backward", "cumsum", X=rand(3, 4), axis=0, exclusive=True, reverse=True)
case("cumprod_backward", c_ops.cumprod, rand(3, 4), 1, True, True, only=PIR)
case("cummax_nan", paddle.cummax, given([1, nan, 5, nan, 2]), 0)
case(
    "logcumsumexp", lambda x: [x.logcumsumexp(), x.logcumsumexp(0)], rand(3, 9, low=-200, high=200)
)
legacy_case("logcumsumexp_backward", "logcumsumexp", X=rand(3, 4), axis=1, reverse=True)
