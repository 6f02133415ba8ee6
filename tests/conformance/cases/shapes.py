"""Ops that change a tensor's shape and keep its values in order."""

from harness.dsl import PIR, c_ops, case, given, legacy_case, paddle, rand


def ints(values):
    return given(values, "int32")


case("reshape", paddle.reshape, rand(2, 3, 4), [4, 6])
case("reshape_infers", paddle.reshape, rand(2, 3, 4).dynamic(), [3, -1, 2])
case("reshape_copies_zero", paddle.reshape, rand(2, 3, 4).dynamic(0), [0, -1])
case("reshape_to_0d", paddle.reshape, rand(1, 1), [])
case("reshape_from_0d", paddle.reshape, rand(), [1, -1])
case("reshape_empty", paddle.reshape, rand(0, 6), [0, 2, 3], only=PIR)
case("reshape_tensor", paddle.reshape, rand(2, 3, 4), ints([6, -1]))
case("reshape_tensor_int64", paddle.reshape, rand(2, 3, 4), given([0, 12], "int64"))
case("reshape_list", paddle.reshape, rand(2, 3, 4), [ints([4]), -1, 2])
case("reshape_by_own_shape", lambda x: x.reshape([paddle.shape(x)[1], -1]), rand(2, 3, 4).dynamic())
case("reshape_keeps_source", lambda x: [x.reshape([-1]) * 2, x + x], rand(2, 3))
case("reshape_in_place", lambda x: c_ops.reshape_(x + x, [3, 2]), rand(2, 3), only=PIR)
legacy_case("reshape_tensor_wins", "reshape2", X=rand(2, 6), Shape=ints([3, 4]), shape=[4, 3])
legacy_case(
    "reshape_list_wins",
    "reshape2",
    X=rand(2, 6),
    ShapeTensor=[ints([6]), ints([2])],
    Shape=ints([3, 4]),
    shape=[4, 3],
)
for dtype in ("bool", "int32", "int64", "float64"):
    case(f"reshape_{dtype}", paddle.reshape, rand(2, 6, dtype=dtype), [3, 4])

case("flatten_all", paddle.flatten, rand(2, 3, 4))
case("flatten_tail", paddle.flatten, rand(2, 3, 4, 5).dynamic(), 1)
case("flatten_middle", paddle.flatten, rand(2, 3, 4, 5), -3, -2)
case("flatten_one_axis", paddle.flatten, rand(2, 3, dtype="int64"), 1, 1)
case("flatten_0d", paddle.flatten, rand())
case("flatten_empty", paddle.flatten, rand(2, 0, 3), 1)

case("squeeze_all", paddle.squeeze, rand(1, 3, 1, 2))
case("squeeze_one", paddle.squeeze, rand(1, 3, 1, 2).dynamic(1, 3), 2)
case("squeeze_negative", paddle.squeeze, rand(1, 3, 1, 1, dtype="int64"), [-1, 0])
case("squeeze_ignores_wide_axis", paddle.squeeze, rand(1, 3, 1), [0, 1])
case("squeeze_repeated_axis", paddle.squeeze, rand(1, 1, 3), [0, -3])
case("squeeze_to_0d", paddle.squeeze, rand(1, 1))
case("squeeze_0d", paddle.squeeze, rand())
case("squeeze_empty", paddle.squeeze, rand(1, 0, 2), 0)
case("squeeze_tensor", paddle.squeeze, rand(1, 3, 1), ints([2]))

case("unsqueeze", paddle.unsqueeze, rand(2, 3).dynamic(), 1)
case("unsqueeze_negative", paddle.unsqueeze, rand(2, 3, dtype="int64"), -1)
case("unsqueeze_several", paddle.unsqueeze, rand(2, 3), [0, 2, 4])
case("unsqueeze_unsorted", paddle.unsqueeze, rand(2, 3), [2, 0])
case("unsqueeze_repeated_axis", paddle.unsqueeze, rand(2, 3), [1, 1])
case("unsqueeze_several_negative", paddle.unsqueeze, rand(2, 3), [-1, -3])
case("unsqueeze_0d", paddle.unsqueeze, rand(), 0)
case("unsqueeze_empty", paddle.unsqueeze, rand(0, 3), 1)
case("unsqueeze_tensor", paddle.unsqueeze, rand(2, 3), ints([0, 3]))
case("unsqueeze_list", paddle.unsqueeze, rand(2, 3), [ints([1]), 3])
