"""Searching, sorting and counting."""

from harness.dsl import PIR, case, given, inf, legacy_case, nan, paddle, rand

x = rand(3, 5, 300).dynamic()
for axis in (0, 1, -1):
    case(f"argmax_axis_{axis % 3}", paddle.argmax, x, axis)
case("argmax_keepdim", paddle.argmax, x, 1, keepdim=True)
case("argmax_all", paddle.argmax, x)
case("argmax_all_keepdim", paddle.argmax, x, keepdim=True)
case("argmax_int32_indices", paddle.argmax, x, 1, dtype="int32")
case("argmax_axis_tensor", paddle.argmax, x, given([1], "int32"))
case("argmax_0d", paddle.argmax, given(2.5))
case("argmax_ties", paddle.argmax, given([[1, inf, inf], [1, 1, -inf]]), 1)
for dtype in ("uint8", "int16", "int32", "int64", "float64"):
    case(f"argmax_{dtype}", paddle.argmax, rand(9, 7, low=0, high=4, dtype=dtype), 0)
    case(f"argmin_{dtype}", paddle.argmin, rand(9, 7, low=0, high=4, dtype=dtype), 0)
case("argmin", lambda x: [x.argmin(), x.argmin(1, True), x.argmin(-1, dtype="int32")], x)

for axis in (0, 1, -1):
    label = axis % 3
    case(f"sort_{label}", lambda x, axis: [x.sort(axis), x.argsort(axis, True)], x, axis)
    case(f"topk_{label}", lambda x, axis: [x.topk(3, axis), x.topk(2, axis, False)], x, axis)
    case(
        f"kthvalue_{label}", lambda x, axis: [x.kthvalue(2, axis), x.kthvalue(1, 1, True)], x, axis
    )
for dtype in ("int32", "int64", "float64"):
    distinct = given([[4, -9, 7, 0], [3, 8, -1, 2]], dtype)
    case(f"sort_{dtype}", lambda x: [x.argsort(), x.topk(2), x.kthvalue(2)], distinct)
    ties = rand(4, 3, 2, low=0, high=2, dtype=dtype).dynamic()
    case(f"nonzero_{dtype}", paddle.nonzero, ties)
    sequences = given([[1, 3, 3, 7], [0, 2, 4, 6]], dtype)
    values = given([[3, 0, 9], [4, 5, -1]], dtype)
    case(f"searchsorted_{dtype}", paddle.searchsorted, sequences, values)
case("sort_special", lambda x: [x.sort(), x.topk(3)], given([2, nan, -inf, inf, -3]))
case("sort_stable", paddle.argsort, rand(60, dtype="int64"), 0, True, True, only=PIR)
case("topk_k_tensor", paddle.topk, x, given([4], "int32"))
case("topk_0d", paddle.topk, rand(), 1)
legacy_case("top_k", "top_k", X=rand(3, 9), k=2, results={"Out": 1, "Indices": 1})
case("nonzero_of_none", paddle.nonzero, given([[0, 0]]))
case("nonzero_bool", paddle.nonzero, rand(4, 5, dtype="bool"))
case("masked_select", paddle.masked_select, rand(4, 5), rand(4, 5, dtype="bool"))
case("masked_select_broadcast", paddle.masked_select, rand(4, 5), rand(5, dtype="bool"))
case("masked_select_none", lambda x: x.masked_select(x > 9), rand(4, 5))
case(
    "bucketize", paddle.bucketize, rand(3, 4, dtype="int64"), given([-1, 0, 2], "int64"), True, True
)
labels = rand(9, 2, low=0, high=1, dtype="int64")
case("unique", paddle.unique, rand(4, 9, dtype="int64"), True, True, True)
case("unique_rows", paddle.unique, labels, True, True, True, 0, "int32")
case("unique_columns", paddle.unique, given([[2, 1, 2], [0, 5, 0]]), axis=1)
case("bincount", paddle.bincount, rand(20, low=0, high=6, dtype="int64"), minlength=9)
case("bincount_weights", paddle.bincount, rand(20, low=0, high=6, dtype="int32"), rand(20))
case(
    "mode",
    lambda x: [paddle.mode(x), paddle.mode(x, 0, True)],
    given([[7, 4, 7, 7], [7, 4, 2, 2], [3, 9, 2, 2]]),
)
case("mode_tie", paddle.mode, given([7, 4, 7, 4, 9], "int64"))
case("unique_consecutive", paddle.unique_consecutive, labels, True, True)
case("unique_consecutive_rows", paddle.unique_consecutive, labels, True, True, 0, "int32")


case("median_all", paddle.median, rand(4, 5))
case("median_axis", paddle.median, rand(3, 7, 2), axis=1, keepdim=True)
case("median_integers", paddle.median, rand(3, 6, dtype="int64"), axis=-1)
case("median_lower", paddle.median, rand(6, 3), axis=0, mode="min", only=PIR)
case("median_nan", paddle.median, given([[1, nan, 3], [3, 1, 2]]), axis=1, only=PIR)
