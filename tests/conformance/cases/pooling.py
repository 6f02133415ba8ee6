"""Max and average pooling: windowed, adaptive and global."""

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
