"""Gathering and scattering."""

from harness.dsl import PIR, F, case, given, legacy_case, paddle, rand

x = rand(4, 5, 3).dynamic()


def index(*shape, below, dtype="int64"):
    return rand(*shape, low=0, high=below - 1, dtype=dtype)


def assigned(subscript):
    return lambda x, value: paddle.static.setitem(x * x, subscript, value)


for dtype in ("int32", "int64"):
    some = index(6, below=3, dtype=dtype)
    case(f"gather_{dtype}", lambda x, i: [x.gather(i, axis) for axis in (0, 1, 2)], x, some)
    case(f"index_select_{dtype}", lambda x, i: [x.index_select(i), x.index_select(i, -1)], x, some)
    for depth in (1, 2, 3):
        case(
            f"gather_nd_{dtype}_{depth}",
            paddle.gather_nd,
            x,
            index(2, 4, depth, below=3, dtype=dtype),
        )
    case(f"embedding_{dtype}", F.embedding, index(2, 9, below=4, dtype=dtype), rand(4, 5).stored())
    case(f"one_hot_{dtype}", F.one_hot, index(2, 3, below=4, dtype=dtype), 4)
    case(
        f"index_sample_{dtype}", paddle.index_sample, rand(3, 5), index(3, 7, below=5, dtype=dtype)
    )
for dtype in ("uint8", "int32", "int64", "float64"):
    case(f"gather_of_{dtype}", paddle.gather, rand(4, 5, dtype=dtype), index(3, below=4))
case("gather_0d_index", paddle.gather, rand(4, 5), index(below=4), 1)
case("gather_column_index", paddle.gather, rand(4, 5), index(3, 1, below=4))
case("gather_axis_tensor", paddle.gather, x, index(2, below=3), given([1], "int32"))
case("gather_nothing", paddle.gather, x, index(0, below=3), only=PIR)
case("gather_negative", paddle.gather, x, given([-1, -4], "int64"), only=PIR)
case("gather_nd_negative", paddle.gather_nd, x, given([[-1, 2], [0, -5]], "int64"), only=PIR)
case("gather_nd_no_coordinates", paddle.gather_nd, rand(2, 3), index(4, 0, below=1))
case("take_along_axis", paddle.take_along_axis, rand(4, 5, 3), index(4, 7, 3, below=5), 1)
case("take_along_axis_broadcast", paddle.take_along_axis, rand(4, 5), index(1, 2, below=5), -1)
case("take_along_axis_smaller", paddle.take_along_axis, rand(4, 5), index(2, 2, below=5), 1, False)
case("advanced_subscripts", lambda x, i: [x[i], x[:, i], x[i, i]], rand(4, 5, 3), index(3, below=4))
case("mask_subscript", lambda x: x[x[:, 0, 0] > 0], rand(6, 2, 3))
case("embedding_padding", F.embedding, index(19, below=3), rand(4, 5), padding_idx=1)
case("embedding_padding_from_end", F.embedding, index(19, below=4), rand(4, 5), padding_idx=-1)
legacy_case(
    "lookup_table", "lookup_table", Ids=index(2, 3, 1, below=4), W=rand(4, 5), padding_idx=2
)
case("one_hot_depth_tensor", F.one_hot, index(5, below=3), given([4], "int32"))

x = rand(4, 5, 3)
repeated = given([2, 0, 2], "int64")
case("scatter", paddle.scatter, x, repeated, rand(3, 5, 3))
case("scatter_sum", paddle.scatter, x, repeated, rand(3, 5, 3), False)
case("scatter_integers", paddle.scatter, rand(4, dtype="int64"), repeated, rand(3, dtype="int64"))
case("scatter_nd_add", paddle.scatter_nd_add, x, index(9, 2, below=3), rand(9, 3))
case("scatter_nd", paddle.scatter_nd, index(9, 1, below=3), rand(9, 2), [4, 2])
case("index_add", paddle.index_add, x, repeated, 1, rand(4, 3, 3))
case(
    "index_put", paddle.index_put, x, [given([[0], [3]], "int64"), given([1, -1], "int64")], rand(3)
)
case("index_put_sum", paddle.index_put, x, [repeated], rand(3, 5, 3), True)
case("index_put_mask", paddle.index_put, x, [rand(4, 5, dtype="bool")], rand(1))
for reduce in ("assign", "add", "mul", "mean", "amax", "amin"):
    for include_self in (True, False):
        operands = rand(4, 5), index(4, 6, below=5), rand(4, 6)
        name = f"put_along_axis_{reduce}_{include_self}"
        case(name, paddle.put_along_axis, *operands, 1, reduce, include_self, False)
case(
    "put_along_axis_number",
    paddle.put_along_axis,
    rand(4, 5),
    index(1, 1, below=4),
    9.0,
    0,
    only=PIR,
)

SUBSCRIPTS = {
    "index": ((1,), [5, 3]),
    "last": ((slice(None), -1), [4, 3]),
    "steps": ((slice(0, 4, 2), slice(1, None, 3)), [2, 1]),
    "backward": ((Ellipsis, slice(None, None, -2)), [2]),
    "new_axis": ((slice(1, 3), None, 2), [2, 1, 3]),
    "element": ((1, 2, 0), [1]),
}
for label, (subscript, shape) in SUBSCRIPTS.items():
    case(f"set_value_{label}", assigned(subscript), x, rand(*shape))
    case(f"set_value_{label}_number", assigned(subscript), x, -1.5)
case("set_value_integers", assigned(slice(1, 3)), rand(4, dtype="int64"), 7)
case("set_value_nothing", assigned(slice(2, 2)), x, 1.0)
case(
    "set_value_at_tensor",
    lambda x, i, row: paddle.static.setitem(x * x, (slice(None), i), row),
    x,
    given(3, "int64"),
    rand(4, 3),
)
