"""Resizing of signals, images and volumes."""

from harness.dsl import PIR, F, case, given, legacy_case, rand


def ints(values):
    return given(values, "int32")


MODES = {
    "nearest": {"mode": "nearest"},
    "bilinear_half_pixel": {"mode": "bilinear", "align_mode": 0},
    "bilinear_asymmetric": {"mode": "bilinear", "align_mode": 1},
    "bilinear_corners": {"mode": "bilinear", "align_corners": True},
    "bicubic": {"mode": "bicubic"},
    "bicubic_corners": {"mode": "bicubic", "align_corners": True},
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

for method in ("nearest", "bilinear", "bicubic"):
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
    old = {"X": x, "interp_method": method, "align_corners": False, "align_mode": 0}
    legacy_case(f"{method}_v1_scale", f"{method}_interp", scale=1.7, **old)
    legacy_case(f"{method}_v1_size", f"{method}_interp", **size, **old)
    legacy_case(f"{method}_v1_tensor", f"{method}_interp", OutSize=ints([6, 8]), scale=2.0, **old)

ALIGNMENTS = {"half_pixel": {}, "asymmetric": {"align_mode": 1}, "corners": {"align_corners": True}}
OTHER_RANKS = {
    "linear": (rand(2, 3, 7), [12], "NCW", "NWC"),
    "trilinear": (rand(2, 3, 4, 5, 7), [7, 3, 9], "NCDHW", "NDHWC"),
}
for mode, (x, size, first, last) in OTHER_RANKS.items():
    how = {"mode": mode, "data_format": first}
    for label, alignment in ALIGNMENTS.items():
        case(f"{mode}_{label}", F.interpolate, x, size, **how, **alignment)
        case(f"{mode}_{label}_scale", F.interpolate, x, scale_factor=1.7, **how, **alignment)
    case(f"{mode}_channels_last", F.interpolate, x, size, mode=mode, data_format=last)
    case(f"{mode}_size_tensor", F.interpolate, x, ints(size), **how)
    case(f"{mode}_one_pixel", F.interpolate, x, [1] * len(size), **how, only=PIR)
    legacy_case(
        f"{mode}_v1", f"{mode}_interp", X=x, interp_method=mode, scale=1.7, align_corners=False
    )


for mode in ("bilinear", "bicubic"):
    for name, size in {"smaller": [5, 7], "mixed": [20, 4]}.items():
        image = rand(2, 3, 13, 17)
        case(
            f"{mode}_antialias_{name}",
            F.interpolate,
            image,
            size,
            mode=mode,
            antialias=True,
            only=PIR,
        )
case(
    "antialias_scale",
    F.interpolate,
    rand(1, 2, 12, 15),
    scale_factor=0.4,
    mode="bilinear",
    antialias=True,
    only=PIR,
)
