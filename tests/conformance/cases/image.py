"""Sampling on grids, and the ops that rearrange images."""

from harness.dsl import PIR, F, c_ops, case, given, inf, legacy_case, nan, rand

image, volume = rand(2, 3, 5, 7).dynamic(0, 2, 3), rand(2, 3, 4, 5, 6)
points, points3 = rand(2, 17, 19, 2, low=-3.2, high=3.2), rand(2, 3, 7, 5, 3, low=-1.6, high=1.6)

for mode in ("bilinear", "nearest"):
    for padding in ("zeros", "border", "reflection"):
        for label, corners in {"corners": True, "edges": False}.items():
            how = mode, padding, corners
            case(f"grid_sample_{mode}_{padding}_{label}", F.grid_sample, image, points, *how)
            # Paddle 2.6 gives zero at some points that do round to a voxel.
            only = PIR if (mode, padding) == ("nearest", "zeros") else None
            case(
                f"grid_sample_3d_{mode}_{padding}_{label}",
                F.grid_sample,
                volume,
                points3,
                *how,
                only=only,
            )

row = given([[[[inf, 2, 3, 4]]]])
ties = given([[[[-0.5, 0], [0, 0], [0.5, 0], [1, 0]]]])
case("grid_sample_ties", F.grid_sample, row, ties, "nearest", align_corners=False, only=PIR)
case("grid_sample_outside", F.grid_sample, row, given([[[[1.5, 0], [9, 0], [1e9, -1e9]]]]))
case("grid_sample_special", F.grid_sample, image, given([[[[nan, 0], [inf, 0]]]] * 2), only=PIR)
case("grid_sample_one_pixel", F.grid_sample, rand(2, 3, 1, 1), points, padding_mode="reflection")
case(
    "grid_sample_float64",
    F.grid_sample,
    rand(1, 2, 3, 4, dtype="float64"),
    rand(1, 5, 6, 2, low=-1, high=1, dtype="float64"),
)
legacy_case(
    "grid_sample_old_defaults",
    "grid_sampler",
    X=image,
    Grid=points,
    mode=None,
    padding_mode=None,
    align_corners=None,
)

for label, corners in {"corners": True, "edges": False}.items():
    case(f"affine_grid_{label}", F.affine_grid, rand(2, 2, 3), [2, 3, 5, 7], corners)
    case(f"affine_grid_3d_{label}", F.affine_grid, rand(2, 3, 4), [2, 1, 3, 4, 5], corners)
case("affine_grid_tensor", F.affine_grid, rand(2, 2, 3), given([2, 3, 4, 5], "int32"))

x = rand(6, 18, 12, 18).dynamic(0)
for layout in ("NCHW", "NHWC"):
    case(f"pixel_shuffle_{layout}", F.pixel_shuffle, x, 3, layout)
    case(f"pixel_unshuffle_{layout}", F.pixel_unshuffle, x, 3, layout)
    case(f"channel_shuffle_{layout}", F.channel_shuffle, x, 3, layout)
    case(f"temporal_shift_{layout}", F.temporal_shift, x, 3, data_format=layout)
case("temporal_shift_ratio", F.temporal_shift, rand(4, 10, 2, 3), 4, 0.35)
case("temporal_shift_one_frame", F.temporal_shift, rand(2, 8, 2, 3), 1)
legacy_case("shuffle_channel", "shuffle_channel", X=x, group=2)
case("shuffle_channel_pir", c_ops.shuffle_channel, x, 2, only=PIR)
