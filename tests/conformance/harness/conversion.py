"""The cases that do not survive conversion to the other format, as docs/saving.md lists them.

Each key is a pattern for the names of cases, each followed by the format that it starts in.
"""

from fnmatch import fnmatchcase

from harness.catalog import Case
from harness.formats import Format

# Skiff refuses these, and names this op.
REFUSED = {
    "binary.bitwise_left_shift_*-pir": "bitwise_left_shift",
    "binary.bitwise_right_shift_*-pir": "bitwise_right_shift",
    "control_flow.assertion-pir": "assert",
    "control_flow.*_pop_*-pir": "array_pop",
    "detection.density_*-pdmodel": "density_prior_box",
    "detection.iou*-pdmodel": "iou_similarity",
    "detection.multiclass_nms-pdmodel": "multiclass_nms",
    "detection.multiclass_nms_*-pdmodel": "multiclass_nms",
    "detection.multiclass_nms2_lod-pdmodel": "sequence_pool",
    "detection.proposals_v1-pdmodel": "generate_proposals",
    "interpolation.*antialias*-pir": "interp_antialias",
    "linalg.flash_attn*-pdmodel": "flash_attn",
    "pooling.indexed_ceil-pir": "max_pool2d_with_index",
    "pooling.lp_ceil*-pir": "lp_pool2d",
    "pooling.lp_four_paddings-pir": "lp_pool2d",
    "pooling.lp_same-pir": "lp_pool2d",
    "quantization.quantize_?_bits_pir-pir": "fake_quantize_abs_max",
    "quantization.quantize_zeros_pir-pir": "fake_quantize_abs_max",
    "quantization.quantize_dequantize_?_bits_pir-pir": "fake_quantize_dequantize_abs_max",
    "quantization.quantize_dequantize_zeros_pir-pir": "fake_quantize_dequantize_abs_max",
    "quantization.quantize*_moving_*0_pir-pir": "moving_average_abs_max",
    "quantization.quantize_linear_axis_1*": "quantize_linear",
    "reduction.cumprod_backward-pir": "cumprod",
    "sequence.conv_*-pdmodel": "sequence_conv",
    "sequence.expand_*-pdmodel": "sequence_expand",
    "sequence.lod_reset_*-pdmodel": "lod_reset",
    "sequence.reverse*-pdmodel": "sequence_reverse",
    "spectra.*fft*": "fft_",
    "spectra.filtered-*": "fft_",
    "spectra.spectrogram*": "fft_",
    "spectra.stft-*": "stft",
    "spectra.there_and_back-*": "fft_",
    "training.reduce_as-pir": "reduce_as",
}

EMPTY = "Paddle 2.6 does not take this empty tensor"
NAN = "Paddle 2.6 treats NaN differently"
# These are written, and Skiff runs them, but the other release of Paddle fails or differs.
ONLY_SKIFF_RUNS = {
    "arithmetic.add_empty_broadcast-pir": EMPTY,
    "arithmetic.m??imum_nan_left-pir": NAN,
    "control_flow.array_concat_uneven-pdmodel": "Paddle 3 joins only members of one shape",
    "creation.cast_rounds_to_float16-pir": "Paddle 2.6 truncates",
    "half_precision.bfloat16-pir": "Paddle 2.6 truncates",
    "image.grid_sample_3d_nearest_zeros_*-pir": "Paddle 2.6 differs on nearest samples of volumes",
    "image.grid_sample_special-pir": "Paddle 2.6 crashes on a grid that is not finite",
    "image.grid_sample_ties-pir": "Paddle 2.6 rounds ties the other way",
    "indexing.gather*_negative-pir": "Paddle 2.6 takes no negative index",
    "interpolation.*linear_one_pixel-pir": "Paddle 2.6 differs on an output of one pixel",
    "linalg.einsum_*ellipsis-pdmodel": "Paddle 3's einsum op takes no ellipsis",
    "linalg.einsum_broadcast-*": "the releases broadcast in einsum differently",
    "matmul.no_depth-pir": EMPTY,
    "matmul.no_rows-pir": EMPTY,
    "movement.stack_empty-pir": EMPTY,
    "rearranging.expand_to_empty-pir": EMPTY,
    "reduction.m??_special-pir": NAN,
    "reduction.sum_empty-pir": EMPTY,
    "search.sort_stable-pir": "Paddle 2.6 has no stable sort",
    "shapes.reshape_empty-pir": EMPTY,
}


def entry_for(table: dict[str, str], case: Case, format: Format) -> str | None:
    name = f"{case}-{format}"
    return next((entry for pattern, entry in table.items() if fnmatchcase(name, pattern)), None)
