"""Nearest-neighbour and bilinear resizing."""

from harness.dsl import F, case, given, legacy_case, rand


def ints(values):
    return given(values, "int32")


MODES = {
    "nearest": {"mode": "nearest"},
    "bilinear_half_pixel": {"mode": "bilinear", "align_mode": 0},
    "bilinear_asymmetric": {"mode": "bilinear", "align_mode": 1},
    "bilinear_corners": {"mode": "bilinear", "align_corners": True},
}
TARGETS = {
    "double": {"scale_factor": 2},
    "times_eight": {"scale_factor": 8},
    "fractional_scale": {"scale_factor": [1.7, 0.6]},
    "scale_keeps_size": {"scale_factor": 1.1},
    "enlarge": {"size": [11, 16]},
    "shrink": {"size": [3, 4]},
    "same_size": {"size": [5, 7]},
    "one_pixel": {"size": [1, 1]},
    "size_tensor": {"size": ints([8, 5])},
    "size_list": {"size": [ints([8]), 5]},
    "scale_tensor": {"scale_factor": given([1.5, 2.5])},
    "nhwc": {"size": [6, 9], "data_format": "NHWC"},
}
x = rand(2, 3, 5, 7).dynamic(0, 2, 3)

for mode, how in MODES.items():
    for target, size in TARGETS.items():
        case(f"{mode}_{target}", F.interpolate, x, **how, **size)
    case(f"{mode}_from_one_pixel", F.interpolate, rand(1, 13, 1, 1), [3, 4], **how)
    case(f"{mode}_long_row", F.interpolate, rand(1, 1, 2, 98), [2, 343], **how)
    case(f"{mode}_float64", F.interpolate, rand(1, 2, 3, 4, dtype="float64"), [5, 6], **how)

for method in ("nearest", "bilinear"):
    op, size = f"{method}_interp_v2", {"out_h": 9, "out_w": 4}
    common = {"X": x, "interp_method": method, "align_corners": False, **size}
    legacy_case(f"{method}_legacy_corners", op, **common | {"align_corners": True})
    legacy_case(f"{method}_scale_beats_size", op, scale=[2.0, 3.0], **common)
    legacy_case(f"{method}_one_scale_tensor", op, Scale=given([1.5]), scale=[2.0, 3.0], **common)
    legacy_case(
        f"{method}_out_size_beats_scale", op, OutSize=ints([6, 8]), scale=[2.0, 3.0], **common
    )
    legacy_case(
        f"{method}_size_list_wins",
        op,
        SizeTensor=[ints([7]), ints([3])],
        OutSize=ints([6, 8]),
        **common,
    )
