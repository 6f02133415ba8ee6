"""Pooling in one to three dimensions: windowed, adaptive and global; and unpooling."""

from harness.dsl import PIR, F, c_ops, case, given, inf, legacy_case, rand

WINDOWS = {
    "2x2": {"kernel_size": 2},
    "3x3_stride2_padded": {"kernel_size": 3, "stride": 2, "padding": 1},
    "3x2_stride1": {"kernel_size": [3, 2], "stride": 1},
    "stride_over_kernel": {"kernel_size": 2, "stride": 3},
    "four_paddings": {"kernel_size": 3, "stride": 2, "padding": [0, 1, 2, 1]},
    "ceil": {"kernel_size": 3, "stride": 2, "ceil_mode": True},
    "ceil_padded": {"kernel_size": 3, "stride": 2, "padding": 1, "ceil_mode": True},
    "same": {"kernel_size": [3, 4], "stride": 2, "padding": "SAME"},
    "valid": {"kernel_size": 3, "stride": 2, "padding": "VALID"},
    "nhwc": {"kernel_size": 3, "stride": 2, "padding": 1, "data_format": "NHWC"},
}
x = rand(2, 13, 8, 11).dynamic(0, 2, 3)

for label, attributes in WINDOWS.items():
    case(f"max_{label}", F.max_pool2d, x, **attributes)
    case(f"avg_{label}", F.avg_pool2d, x, **attributes)
    case(f"avg_inclusive_{label}", F.avg_pool2d, x, exclusive=False, **attributes)

for label, size in {"global": 1, "even": [4, 11], "uneven": [3, 4], "enlarges": [11, 13]}.items():
    case(f"avg_adaptive_{label}", F.adaptive_avg_pool2d, x, size)
case("avg_adaptive_nhwc", F.adaptive_avg_pool2d, rand(2, 8, 11, 5), [3, 4], data_format="NHWC")
case("avg_adaptive_global_large", F.adaptive_avg_pool2d, rand(1, 50, 67, 71, low=0), 1)

case("max_padding_never_wins", F.max_pool2d, rand(1, 3, 5, 5, high=-1), 3, 1, 1)
case("max_infinity", F.max_pool2d, given([[[[inf, 1, -inf, 2], [0, 1, 1, -inf]]]]), 2)
case("max_window_outside", F.max_pool2d, rand(1, 2, 5, 5), 2, 2, 1, ceil_mode=True)
case("avg_window_outside", F.avg_pool2d, rand(1, 2, 5, 5), 2, 2, 1, ceil_mode=True)
case("max_window_taller_than_input", F.max_pool2d, rand(1, 3, 1, 6), 2)
case("avg_window_taller_than_input", F.avg_pool2d, rand(1, 3, 1, 6), 2)
case("max_float64", F.max_pool2d, rand(1, 2, 4, 6, dtype="float64"), 2)
case("avg_float64", F.avg_pool2d, rand(1, 2, 4, 6, dtype="float64"), 2)

for kind in ("max", "avg"):
    legacy_case(
        f"{kind}_global_legacy",
        "pool2d",
        X=x,
        pooling_type=kind,
        global_pooling=True,
        ksize=[2, 2],
        paddings=[1, 1],
    )
    window = [2, 2], [1, 1], [1, 1]
    case(
        f"{kind}_global",
        c_ops.pool2d,
        x,
        *window,
        False,
        True,
        "NCHW",
        kind,
        True,
        False,
        "EXPLICIT",
        only=PIR,
    )
legacy_case(
    "avg_old_defaults",
    "pool2d",
    X=x,
    pooling_type="avg",
    ksize=[3, 3],
    paddings=[1, 1],
    exclusive=None,
    adaptive=None,
    padding_algorithm=None,
)
legacy_case("max_kernel_tensor", "pool2d", X=x, pooling_type="max", ksize=given([3, 2], "int32"))

case("avg_window_far_outside", F.avg_pool2d, rand(1, 2, 5, 5), 1, 3, ceil_mode=True)
case("avg_window_in_padding", F.avg_pool2d, rand(1, 2, 3, 3), 1, 1, 2)

signal = rand(2, 5, 11).dynamic(0, 2)
case("max_1d", F.max_pool1d, signal, 3, 2, 1)
case("avg_1d", F.avg_pool1d, signal, 3, 2, 1, exclusive=False, ceil_mode=True)
case("avg_adaptive_1d", F.adaptive_avg_pool1d, signal, 4)
case("max_adaptive_1d", F.adaptive_max_pool1d, signal, 4, return_mask=True)

WINDOWS_3D = {
    "2x2x2": {"kernel_size": 2},
    "uneven": {"kernel_size": [3, 2, 4], "stride": [2, 1, 3], "padding": [1, 0, 2]},
    "six_paddings": {"kernel_size": 3, "stride": 2, "padding": [0, 1, 2, 1, 1, 0]},
    "ceil": {"kernel_size": 3, "stride": 2, "padding": 1, "ceil_mode": True},
    "same": {"kernel_size": [2, 3, 4], "stride": 2, "padding": "SAME"},
    "ndhwc": {"kernel_size": 3, "stride": 2, "padding": 1, "data_format": "NDHWC"},
}
volume = rand(2, 5, 6, 8, 11).dynamic(0, 2)
for label, attributes in WINDOWS_3D.items():
    case(f"max_3d_{label}", F.max_pool3d, volume, **attributes)
    case(f"avg_3d_{label}", F.avg_pool3d, volume, **attributes)
    case(f"avg_inclusive_3d_{label}", F.avg_pool3d, volume, exclusive=False, **attributes)
case("avg_adaptive_3d", F.adaptive_avg_pool3d, volume, [4, 3, 5])
case("avg_adaptive_3d_global", F.adaptive_avg_pool3d, volume, 1)
legacy_case(
    "max_3d_global", "pool3d", X=volume, pooling_type="max", global_pooling=True, ksize=[2] * 3
)

case("indexed", F.max_pool2d, x, [3, 2], 2, 1, return_mask=True)
case("indexed_ties", F.max_pool2d, rand(1, 2, 4, 4, low=1, high=1), 2, return_mask=True)
case("indexed_ceil", F.max_pool2d, x, 3, 2, return_mask=True, ceil_mode=True, only=PIR)
case("indexed_adaptive", F.adaptive_max_pool2d, x, [3, 4], return_mask=True)
case("max_adaptive", F.adaptive_max_pool2d, x, 1)
case("indexed_3d", F.max_pool3d, volume, [3, 2, 4], 2, 1, return_mask=True)
case("indexed_3d_adaptive", F.adaptive_max_pool3d, volume, [4, 3, 5], return_mask=True)
legacy_case(
    "indexed_global",
    "max_pool2d_with_index",
    X=x,
    ksize=[2, 2],
    global_pooling=True,
    results={"Out": 1, "Mask": 1},
)


def round_trip(pool, unpool, x, *window, **size):
    return unpool(*pool(x, *window, return_mask=True), *window, **size)


case("unpool", round_trip, F.max_pool2d, F.max_unpool2d, rand(2, 3, 7, 9), 3, 2, 1)
case(
    "unpool_size", round_trip, F.max_pool2d, F.max_unpool2d, rand(2, 3, 7, 9), 2, output_size=[7, 9]
)
case("unpool_1d", round_trip, F.max_pool1d, F.max_unpool1d, rand(2, 3, 8), 2)
case("unpool_3d", round_trip, F.max_pool3d, F.max_unpool3d, rand(2, 3, 4, 6, 8), 2)

for label, attributes in WINDOWS.items():
    case(f"lp_{label}", F.lp_pool2d, x, 2, **attributes, only=PIR)
case("lp_keeps_signs", F.lp_pool2d, x, 1, 2, only=PIR)
case("lp_1d", F.lp_pool1d, rand(2, 3, 9, low=0), 2.5, 3, only=PIR)
