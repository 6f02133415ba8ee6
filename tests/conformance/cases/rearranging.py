"""Broadcasting, strided slices, padding and other ops that only move elements."""

from harness.dsl import PDMODEL, PIR, F, case, given, legacy_case, legacy_op, paddle, rand

x = rand(2, 3, 4).dynamic()
column = rand(3, 1)

for dtype in ("bool", "int32", "int64", "float32", "float64"):
    one = rand(3, 1, 4, dtype=dtype)
    case(
        f"widths_{dtype}",
        lambda x: [x.expand([2, 3, 5, 4]), x.tile([2, 1]), x.flip([0, -1]), x[::2, :, ::-3]],
        one,
    )
case("expand_keeps_sizes", paddle.expand, column, [2, -1, 4])
case("expand_tensor", paddle.expand, column, given([2, 3, 4], "int32"))
case("expand_list", paddle.expand, column, [given([2], "int32"), 3, given([5], "int32")])
case("expand_0d", paddle.expand, rand(), [2, 2])
case("expand_to_empty", paddle.expand, column, [3, 0], only=PIR)
case("expand_as", paddle.expand_as, column, rand(2, 3, 4))
case("broadcast_tensors", paddle.broadcast_tensors, [column, rand(2, 1, 4)])
case("meshgrid", paddle.meshgrid, rand(2), rand(3), rand(4))
case("tile_more_axes", paddle.tile, column, [2, 1, 3])
case("tile_tensor", paddle.tile, x, given([2, 3], "int32"))
case("tile_list", paddle.tile, x, [given([2], "int32"), 1, 2])
legacy_case("tile_as_expand", "expand", X=rand(2, 3), expand_times=[2, 3])
legacy_case("reverse", "reverse", X=rand(2, 3), axis=[1])
case("roll", lambda x: [x.roll(5), x.roll([1, -7], [0, -1]), x.roll(3, 1)], x)
case("roll_tensor", paddle.roll, x, given([1, 2], "int64"), [1, 2])

x = rand(5, 6, 7)
case("strided_slice", paddle.strided_slice, x, [0, 2], [-4, 1], [100, -1], [2, 3])
case("strided_slice_backward", paddle.strided_slice, x, [1, 2], [-1, 5], [-100, 1], [-2, -1])
case(
    "strided_slice_tensors", paddle.strided_slice, x, [1], *(given([n], "int32") for n in (1, 6, 2))
)
case("subscripts", lambda x: [x[::-1], x[-1, ::2], x[None, ..., 4:0:-2], x[1, 2, ::3]], x)
case("crop", paddle.crop, x, [2, -1, 3], [1, 2, 0])
case("crop_tensors", paddle.crop, x, given([2, 2, 3], "int32"), given([1, 2, 0], "int32"))
case("unstack", lambda x: [x.unstack(1), x.unbind(-1), x.unbind()], rand(2, 3, 4))
case("numel", lambda x: [paddle.numel(x), paddle.is_empty(x)], rand(2, 3).dynamic())
case("numel_empty", lambda x: [paddle.numel(x), paddle.is_empty(x)], rand(2, 0).dynamic())
legacy_case("flatten_to_matrix", "flatten2", X=rand(2, 3, 4), axis=2)

for mode in ("constant", "reflect", "replicate", "circular"):
    case(f"pad_1d_{mode}", F.pad, rand(2, 3, 5), [2, 1], mode, 1.5, "NCL")
    case(f"pad_2d_{mode}", F.pad, rand(2, 3, 4, 5).dynamic(), [1, 2, 3, 0], mode, 1.5, "NCHW")
    case(f"pad_3d_{mode}", F.pad, rand(2, 3, 4, 5, 2), [1, 2, 3, 0, 2, 1], mode, 1.5, "NDHWC")
case("pad_all_axes", F.pad, x, [1, 0, 0, 2, 3, 1], value=-2.0)
case("pad_integers", F.pad, rand(2, 3, dtype="int64"), [1, 0, 0, 2], value=7.0)
case("pad_tensor", F.pad, rand(1, 2, 3, 4), given([1, 0, 2, 1], "int32"), "reflect", 0.0, "NCHW")
for mode in ("constant", "reflect", "edge"):
    for layout in ("NCHW", "NHWC"):
        case(
            f"pad2d_{mode}_{layout}",
            lambda x, mode, layout: legacy_op(
                "pad2d", X=x, paddings=[1, 2, 0, 1], mode=mode, data_format=layout
            ),
            rand(2, 3, 4, 5),
            mode,
            layout,
            only=PDMODEL,
            oracle=lambda x, mode, layout: F.pad(
                x, [0, 1, 1, 2], mode.replace("edge", "replicate"), 0.0, layout
            ),
        )

case(
    "triangles", lambda x: [op(x, d) for op in (paddle.tril, paddle.triu) for d in (0, 2, -1, 9)], x
)
case("repeat_interleave", lambda x: [x.repeat_interleave(2), x.repeat_interleave(3, 1)], x)
case("repeat_interleave_tensor", paddle.repeat_interleave, column, given([2, 0, 1], "int64"), 0)
case("diagonal", lambda x: [x.diagonal(), x.diagonal(2, 2, 0), x.diagonal(-1, 1, -1)], x)
case("diag_of_vector", lambda x: [paddle.diag(x), paddle.diag(x, -2, 7)], rand(3))
case("diag_of_matrix", lambda x: [paddle.diag(x), paddle.diag(x, 1)], rand(3, 5))
case("frame", lambda x: [paddle.signal.frame(x, 3, 2, axis) for axis in (0, -1)], rand(7, 2, 9))
case("overlap_add", lambda x: [paddle.signal.overlap_add(x, 2, axis) for axis in (0, -1)], x)
case("diag_embed", lambda x: [F.diag_embed(x), F.diag_embed(x, -1, 2, 0)], rand(2, 3))
case("print", lambda x: paddle.static.Print(x, summarize=1) * x, column)
