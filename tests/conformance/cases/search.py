"""Searches along an axis."""

from harness.dsl import case, given, inf, paddle, rand

x = rand(3, 5, 300).dynamic()
for axis in (0, 1, -1):
    case(f"argmax_axis_{axis}", paddle.argmax, x, axis)
case("argmax_keepdim", paddle.argmax, x, 1, keepdim=True)
case("argmax_all", paddle.argmax, x)
case("argmax_all_keepdim", paddle.argmax, x, keepdim=True)
case("argmax_int32_indices", paddle.argmax, x, 1, dtype="int32")
case("argmax_axis_tensor", paddle.argmax, x, given([1], "int32"))
case("argmax_0d", paddle.argmax, given(2.5))
case("argmax_ties", paddle.argmax, given([[1, inf, inf], [1, 1, -inf]]), 1)
for dtype in ("uint8", "int16", "int32", "int64", "float64"):
    case(f"argmax_{dtype}", paddle.argmax, rand(9, 7, low=0, high=4, dtype=dtype), 0)
