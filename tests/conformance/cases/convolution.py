"""Dense, grouped, depthwise, transposed and deformable convolution; unfold and fold."""

from harness.dsl import F, case, given, legacy_case, nan, paddle, rand, weight

WINDOWS = {
    "3x3": ((3, 3), {"padding": 1}),
    "3x3_unpadded": ((3, 3), {}),
    "3x3_stride2": ((3, 3), {"stride": 2, "padding": 1}),
    "5x5": ((5, 5), {"padding": 2}),
    "5x5_stride2x1": ((5, 5), {"stride": [2, 1], "padding": 2}),
    "7x7_stride2": ((7, 7), {"stride": 2, "padding": 3}),
    "2x2_stride2": ((2, 2), {"stride": 2}),
    "1x3": ((1, 3), {"padding": [0, 1]}),
    "1x1": ((1, 1), {}),
    "1x1_stride2": ((1, 1), {"stride": 2}),
    "1x1_padded": ((1, 1), {"padding": 1}),
    "dilated": ((3, 3), {"dilation": [2, 3], "padding": 2}),
    "four_paddings": ((3, 3), {"padding": [0, 1, 2, 3]}),
    "same": ((4, 3), {"padding": "SAME", "stride": 2}),
    "same_resets_dilation": ((3, 3), {"padding": "SAME", "dilation": 2}),
    "valid": ((3, 3), {"padding": "VALID"}),
}

for label, (kernel, attributes) in WINDOWS.items():
    x = rand(2, 7, 10, 13).dynamic(0, 2, 3)
    case(f"conv2d_{label}", F.conv2d, x, weight(19, 7, *kernel), **attributes)
    case(f"depthwise_{label}", F.conv2d, x, weight(7, 1, *kernel), groups=7, **attributes)
    case(f"transposed_{label}", F.conv2d_transpose, x, weight(7, 5, *kernel), **attributes)

for inputs, outputs in ((1, 1), (1, 13), (3, 16), (13, 1), (16, 7), (50, 50), (96, 24), (300, 70)):
    x, label = rand(1, inputs, 9, 11), f"{inputs}_to_{outputs}"
    case(f"conv2d_1x1_{label}", F.conv2d, x, weight(outputs, inputs, 1, 1))
    case(f"conv2d_3x3_{label}", F.conv2d, x, weight(outputs, inputs, 3, 3), padding=1)
    case(f"transposed_{label}", F.conv2d_transpose, x, weight(inputs, outputs, 2, 2), stride=2)
for channels in (3, 8, 13, 16, 50, 96):
    x, filters = rand(1, channels, 9, 21), weight(channels, 1, 3, 3)
    case(f"depthwise_{channels}_channels", F.conv2d, x, filters, padding=1, groups=channels)

x, nhwc = rand(2, 6, 7, 9), rand(2, 7, 9, 6)
case("conv2d_bias", F.conv2d, x, weight(5, 6, 3, 3), weight(5))
case("conv2d_groups", F.conv2d, x, weight(10, 3, 3, 3), padding=1, groups=2)
case("conv2d_groups_1x1", F.conv2d, x, weight(21, 2, 1, 1), groups=3)
case("conv2d_groups_dilated", F.conv2d, x, weight(3, 2, 3, 3), dilation=2, groups=3)
case("conv2d_nhwc", F.conv2d, nhwc, weight(5, 6, 3, 3), weight(5), 2, 1, data_format="NHWC")
case("conv2d_fed_filter", F.conv2d, x, rand(5, 6, 3, 3), padding=1)
case("conv2d_covers_input", F.conv2d, x, weight(5, 6, 7, 9))
case("conv2d_one_pixel", F.conv2d, rand(1, 6, 1, 1), weight(5, 6, 3, 3), padding=1)
case("conv2d_large_image", F.conv2d, rand(1, 3, 97, 131), weight(8, 3, 3, 3), stride=2, padding=1)
case("conv2d_nan_stays_local", F.conv2d, given([[[[nan, 1, 2, 3, 4]]]]), weight(2, 1, 1, 2))
case(
    "conv2d_float64",
    F.conv2d,
    rand(1, 2, 5, 5, dtype="float64"),
    weight(3, 2, 3, 3, dtype="float64"),
)
case("depthwise_multiplier", F.conv2d, x, weight(12, 1, 3, 3), padding=1, groups=6)
case("depthwise_nhwc", F.conv2d, nhwc, weight(6, 1, 3, 3), groups=6, data_format="NHWC")
case("depthwise_fed_filter", F.conv2d, x, rand(6, 1, 3, 3), groups=6)
case("depthwise_narrow", F.conv2d, rand(1, 6, 2, 1), weight(6, 1, 5, 5), padding=2, groups=6)
legacy_case("depthwise_spelt_conv2d", "conv2d", Input=x, Filter=weight(6, 1, 3, 3), groups=6)
legacy_case(
    "conv2d_valid_ignores_paddings",
    "conv2d",
    Input=x,
    Filter=weight(5, 6, 3, 3),
    paddings=[2, 2],
    padding_algorithm="VALID",
)
legacy_case(
    "conv2d_any_layout",
    "conv2d",
    Input=x,
    Filter=weight(5, 6, 3, 3),
    data_format="AnyLayout",
    padding_algorithm=None,
)

transposed, filters = F.conv2d_transpose, weight(6, 4, 3, 3)
case("transposed_bias", transposed, x, filters, weight(4), stride=2)
case("transposed_gaps", transposed, x, weight(6, 4, 2, 2), weight(4), stride=3)
case("transposed_groups", transposed, x, filters, stride=2, groups=2)
case("transposed_depthwise", transposed, x, weight(6, 1, 4, 4), stride=2, padding=1, groups=6)
case(
    "transposed_output_padding", transposed, x, filters, stride=2, padding=1, output_padding=[1, 0]
)
case("transposed_output_size", transposed, x, filters, stride=2, output_size=[16, 19])
case(
    "transposed_output_size_tensor",
    transposed,
    x,
    filters,
    stride=2,
    output_size=given([15, 20], "int32"),
)
case("transposed_nhwc", transposed, nhwc, filters, stride=2, data_format="NHWC")
case("transposed_fed_filter", transposed, x, rand(6, 4, 3, 3), stride=2)

signal = rand(2, 6, 11).dynamic(0, 2)
case("conv1d", F.conv1d, signal, weight(4, 3, 3), weight(4), 2, [1, 2], dilation=2, groups=2)
case("conv1d_nlc", F.conv1d, rand(2, 11, 6), weight(4, 6, 3), padding="SAME", data_format="NLC")
case("conv1d_transposed", F.conv1d_transpose, signal, weight(6, 4, 3), stride=2, padding=1)

WINDOWS_3D = {
    "plain": {},
    "uneven": {"stride": [2, 1, 3], "padding": [1, 0, 2]},
    "dilated": {"dilation": [2, 1, 2], "padding": 1},
    "six_paddings": {"padding": [0, 1, 2, 1, 1, 0]},
    "same": {"padding": "SAME", "stride": 2},
    "valid": {"padding": "VALID"},
    "ndhwc": {"padding": 1, "data_format": "NDHWC"},
}
volume = rand(2, 6, 7, 8, 6).dynamic(0, 2)
for label, attributes in WINDOWS_3D.items():
    case(f"conv3d_{label}", F.conv3d, volume, weight(5, 6, 3, 2, 3), **attributes)
    case(f"transposed3d_{label}", F.conv3d_transpose, volume, weight(6, 5, 3, 2, 3), **attributes)
case("conv3d_groups", F.conv3d, volume, weight(4, 3, 2, 3, 3), weight(4), groups=2)
case("conv3d_depthwise", F.conv3d, volume, weight(6, 1, 3, 3, 3), groups=6)
case(
    "conv3d_fed",
    F.conv3d,
    rand(1, 2, 3, 4, 5, dtype="float64"),
    rand(3, 2, 2, 2, 2, dtype="float64"),
)
filters = weight(6, 2, 3, 3, 3)
case("transposed3d_groups", F.conv3d_transpose, volume, filters, weight(4), 2, groups=2)
case("transposed3d_grown", F.conv3d_transpose, volume, filters, stride=2, output_padding=[1, 0, 1])
case(
    "transposed3d_sized",
    F.conv3d_transpose,
    rand(1, 6, 2, 3, 4),
    filters,
    stride=2,
    output_size=[6, 7, 10],
)

deform, x = paddle.vision.ops.deform_conv2d, rand(2, 6, 7, 9)
offsets, filters = rand(2, 18, 7, 9), weight(5, 6, 3, 3)
case("deformable", deform, x, offsets, filters, weight(5), padding=1, mask=rand(2, 9, 7, 9))
case("deformable_unmasked", deform, x, offsets, filters, padding=1)
case(
    "deformable_groups",
    deform,
    x,
    rand(2, 36, 3, 7),
    weight(6, 3, 3, 2),
    stride=[2, 1],
    padding=[1, 0],
    dilation=2,
    deformable_groups=3,
    groups=2,
    mask=rand(2, 18, 3, 7),
)
case(
    "deformable_far",
    deform,
    rand(1, 2, 1, 3),
    given([[[[nan, 1e30, 0]], [[0, 0, -0.5]]]]),
    weight(3, 2, 1, 1),
)

PATCHES = {
    "plain": {"kernel_sizes": [3, 2]},
    "strided": {"kernel_sizes": 3, "strides": [2, 3], "paddings": 1},
    "dilated": {"kernel_sizes": 2, "dilations": [2, 3], "paddings": [1, 2]},
}
for (label, attributes), windows in zip(PATCHES.items(), (40, 12, 70), strict=True):
    case(f"unfold_{label}", F.unfold, x.dynamic(0), **attributes)
    case(f"fold_{label}", F.fold, rand(2, 36, windows), [7, 9], **attributes)
case("unfold_four_paddings", F.unfold, x, 3, paddings=[0, 1, 2, 3])
