#include "core/schema/reserved_names.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_split.h"

namespace skiff {
namespace {

// This list never changes.
constexpr std::string_view kVersion1 =
    "abs abs_max acos acosh adam add add_n addmm affine_channel affine_grid align_to_axis all "
    "allclose anchor_generator any arange argmax argmin argsort array_length array_pop array_read "
    "array_to_tensor array_write as_float16 asin asinh assign assign_value at_least_1d atan atan2 "
    "atanh batch_norm bernoulli bicubic_interp bilinear bilinear_interp bincount bitwise_and "
    "bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor bmm box_clip "
    "box_coder broadcast_tensors cast ceil celu channel_shuffle clip concat conv2d conv2d_nhwc "
    "conv2d_transpose conv2d_transpose_nhwc conv3d conv3d_transpose convolution_grad copysign cos "
    "cosh create_array crf_decoding crop cross cross_entropy_with_softmax cummax cummin cumprod "
    "cumsum deformable_columns deformable_conv dequantize_linear diag diag_embed diagonal dim "
    "dist distribute_fpn_proposals divide dot dropout dtype einsum elementwise_pow elu embedding "
    "equal equal_all erf every_lod exp expand expand_as expm1 eye "
    "fake_channel_wise_dequantize_max_abs fake_channel_wise_quantize_abs_max "
    "fake_channel_wise_quantize_dequantize_abs_max fake_dequantize_max_abs fake_quantize_abs_max "
    "fake_quantize_dequantize_abs_max fake_quantize_dequantize_moving_average_abs_max "
    "fake_quantize_moving_average_abs_max fake_quantize_range_abs_max flash_attn flatten "
    "flatten_to_matrix flip floor floor_divide fmax fmin fold frame frobenius_norm full "
    "full_batch_size_like full_int_array full_like fused_rms_norm fused_softmax_mask "
    "fused_softmax_mask_upper_triangle gather gather_nd gather_tree gaussian gelu "
    "generate_proposals greater_equal greater_than grid_sample group_norm gru hardshrink "
    "hardsigmoid hardswish hardtanh has_rank heaviside highest_level increment index_add "
    "index_put index_sample index_select instance_norm inverse inverse_order iou_similarity "
    "is_array is_constant is_empty isclose isfinite isinf isnan kthvalue layer_norm leaky_relu "
    "least legacy_matmul len lengths_to_offsets lerp less_equal less_than levels_per_unit lgamma "
    "linear linear_interp linspace load_combine lod lod_owners log log10 log1p log2 log_softmax "
    "logcumsumexp logical_and logical_not logical_or logical_xor logit logsigmoid logsumexp "
    "lp_pool2d lrn lstm masked_fill masked_select matmul matmul_fused matmul_with_flatten "
    "matrix_nms max max_pool2d_with_index max_pool3d_with_index maximum maxout mean meshgrid min "
    "minimum mish mode moving_average_abs_max_scale multiclass_nms3 multiply multiply_add mv "
    "nearest_interp nms nonzero norm not_equal numel offsets_to_lengths one_hot open_ends "
    "outer_lod overlap_add p_norm pad pad3d pad_rank paddle_version pixel_shuffle pixel_unshuffle "
    "pool2d pool2d_grad pool3d pow prelu prior_box prod put_along_axis quantize_by_scale "
    "quantize_linear randint rank reciprocal reduce_as relu relu6 remainder repeat_interleave "
    "reshape reshape_like restore_axis restore_level rms_norm rnn roi_align roi_pool roll round "
    "round_to_level rrelu rsqrt save_combine scale scale_negatives scatter scatter_nd_add "
    "searchsorted selu sequence_mask sequence_pool sequence_reverse sequence_softmax set_value "
    "sgd shape shape64 sigmoid sign silu sin sinh slice slice_array softmax softplus softshrink "
    "softsign split split_like split_with_num spread_scale sqrt square squeeze stack "
    "stack_depth_taps stanh strided_slice subtract sum swiglu swish take_along_axis tan tanh "
    "tanh_shrink temporal_shift thresholded_relu tile topk trace transpose transpose_shape tril "
    "tril_indices trilinear_interp triu triu_indices trunc trunc_divide unflatten unfold uniform "
    "unique unique_consecutive unpool unpool3d unsqueeze unstack var viterbi_decode where writes "
    "yolo_box ";

}  // namespace

bool IsReserved(std::string_view name) {
  return absl::c_linear_search(absl::StrSplit(kVersion1, ' '), name);
}

}  // namespace skiff
