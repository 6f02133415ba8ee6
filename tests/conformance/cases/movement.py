"""Ops that reorder, cut and join tensors."""

from harness.dsl import PIR, case, given, legacy_case, paddle, rand


def ints(values):
    return given(values, "int32")


case("transpose_matrix", paddle.transpose, rand(37, 67), [1, 0])
case("transpose_to_channels_last", paddle.transpose, rand(2, 13, 5, 7).dynamic(), [0, 2, 3, 1])
case("transpose_to_channels_first", paddle.transpose, rand(2, 5, 7, 13), [0, 3, 1, 2])
case("transpose_keeps_rows", paddle.transpose, rand(2, 3, 4, 5), [0, 2, 1, 3])
case("transpose_identity", paddle.transpose, rand(2, 3, 4), [0, 1, 2])
case("transpose_unit_axes", paddle.transpose, rand(1, 3, 1, 4), [2, 3, 0, 1])
case("transpose_6d", paddle.transpose, rand(2, 3, 2, 4, 2, 3), [5, 1, 3, 0, 4, 2])
case("transpose_negative", paddle.transpose, rand(2, 3, 4), [-1, 0, -2])
case("transpose_0d", paddle.transpose, rand(), [])
case("transpose_empty", paddle.transpose, rand(2, 0, 3), [2, 0, 1])

case("slice", paddle.slice, rand(4, 5, 6), [0, 2], [1, 2], [3, 5])
case("slice_negative_bounds", paddle.slice, rand(4, 5, 6).dynamic(), [1, 2], [-4, 0], [-1, -2])
case("slice_clamps", paddle.slice, rand(4, 5), [0, 1], [-100, 2], [100, 2**31 - 1])
case("slice_unsorted_axes", paddle.slice, rand(4, 5, 6), [2, 0], [1, 2], [4, 3])
case("slice_negative_axis", paddle.slice, rand(4, 5), [-1], [1], [3])
case("slice_to_empty", paddle.slice, rand(4, 5), [1], [2], [2])
case("slice_past_the_end", paddle.slice, rand(4, 5).dynamic(), [1], [7], [9])
case("slice_empty", paddle.slice, rand(0, 5), [1], [1], [3])
case("slice_tensors", paddle.slice, rand(4, 5), [0, 1], ints([1, -3]), ints([3, 5]))
case("slice_lists", paddle.slice, rand(4, 5), [0, 1], [ints([1]), 0], [3, ints([-1])])
case("slice_drops_axis", lambda x: x[:, 2], rand(3, 4, 5))
case("slice_drops_last_index", lambda x: x[-1], rand(3, 4).dynamic())
case("slice_drops_every_axis", lambda x: x[1, 2], rand(3, 4))
legacy_case(
    "slice_tensor_wins",
    "slice",
    Input=rand(6, 2),
    StartsTensor=ints([1]),
    StartsTensorList=[ints([2])],
    EndsTensorList=[ints([5])],
    axes=[0],
    starts=[3],
    ends=[4],
    infer_flags=[-1],
)

case("concat_first_axis", paddle.concat, [rand(2, 3), rand(1, 3), rand(4, 3)])
case("concat_middle_axis", paddle.concat, [rand(2, 3, 5).dynamic(), rand(2, 4, 5).dynamic()], 1)
case("concat_negative_axis", paddle.concat, [rand(2, 3, 1), rand(2, 3, 6)], -1)
case("concat_one", paddle.concat, [rand(2, 3)], 1)
case("concat_repeated", lambda x: paddle.concat([x, x, x], 1), rand(2, 3))
case("concat_weight", paddle.concat, [rand(2, 3), rand(2, 2).stored()], 1)
case("concat_some_empty", paddle.concat, [rand(2, 0), rand(2, 3), rand(2, 0)], 1)
case("concat_all_empty", paddle.concat, [rand(0, 2), rand(0, 2)], 0)
case("concat_tensor_axis", paddle.concat, [rand(2, 3), rand(2, 3)], ints([1]))

for label, axis in {"first": 0, "middle": 1, "last": 2, "negative": -2}.items():
    case(f"stack_{label}_axis", paddle.stack, [rand(2, 4).dynamic()] * 3, axis)
case("stack_one", paddle.stack, [rand(2, 3)], -1)
case("stack_0d", paddle.stack, [rand(), rand()])
case("stack_empty", paddle.stack, [rand(0, 3), rand(0, 3)], 1, only=PIR)

case("split", paddle.split, rand(2, 9, 3), [2, 3, 4], 1)
case("split_infers", paddle.split, rand(2, 3, 9).dynamic(), [2, -1, 4], -1)
case("split_empty_part", paddle.split, rand(5, 2), [2, 0, 3])
case("split_list", paddle.split, rand(2, 9), [ints([2]), -1, 3], 1)
case("split_tensor_axis", paddle.split, rand(6, 6), [2, 4], ints([1]))
case("split_unused_part", lambda x: paddle.split(x, [1, 2, 3], 1)[1], rand(2, 6))
case("split_with_num", paddle.split, rand(2, 9, 3).dynamic(), 3, 1)
case("split_with_num_negative_axis", paddle.split, rand(3, 8), 4, -1)
case("split_with_num_one", paddle.split, rand(3, 2), 1)
case("split_with_num_empty", paddle.split, rand(0, 4), 2, 1)
case("split_with_num_tensor_axis", paddle.split, rand(4, 4), 2, ints([1]))

for dtype in ("bool", "int32", "int64", "float64"):
    x = rand(3, 4, 6, dtype=dtype)
    case(f"transpose_{dtype}", paddle.transpose, x, [2, 0, 1])
    case(f"slice_{dtype}", paddle.slice, x, [1, 2], [1, 2], [3, 5])
    case(f"concat_{dtype}", paddle.concat, [x, x], 2)
    case(f"split_{dtype}", paddle.split, x, [1, 5], 2)
for dtype in ("int32", "int64", "float64"):
    case(f"stack_{dtype}", paddle.stack, [rand(3, 4, dtype=dtype)] * 2, 1)
