#include "core/backends/cpu/gemm/packed_matrices.h"

#include <algorithm>

#include "core/backends/cpu/movement/copy_block.h"

namespace skiff {

int64_t PackedMatrices::total_floats() const {
  return std::min(SaturatingProduct({count_, layout_.padded_columns, layout_.depth + 1}),
                  kMaxElements);
}

absl::StatusOr<PackedMatrices> PackedMatrices::Allocate(int64_t count, int64_t depth,
                                                        int64_t columns) {
  PackedMatrices packed(count, depth, columns);
  SKIFF_ASSIGN_OR_RETURN(packed.owner_, AllocateHostMemory(packed.total_floats() * sizeof(float)));
  packed.data_ = static_cast<float*>(packed.owner_.get());
  return packed;
}

absl::StatusOr<PackedMatrices> PackedMatrices::InScratch(CpuContext& context, int64_t count,
                                                         int64_t depth, int64_t columns) {
  PackedMatrices packed(count, depth, columns);
  SKIFF_ASSIGN_OR_RETURN(packed.data_, context.Scratch<float>(packed.total_floats()));
  return packed;
}

std::string PackedMatrices::DescribeLayout() const {
  return absl::StrCat("panels of ", layout_.width(0), ", float32");
}

void PackedMatrices::SetBias(int64_t index, const float* bias) const {
  for (int64_t panel = 0; panel < layout_.panels; ++panel) {
    const int64_t first = layout_.first_column(panel);
    const int64_t width = layout_.width(panel);
    float* biases = matrix(index) + layout_.offset(panel);
    std::fill_n(biases, width, 0.0F);
    if (bias != nullptr)
      std::copy_n(bias + first, std::min(width, layout_.columns - first), biases);
  }
}

void PackedMatrices::Pack(int64_t index, const MatrixSource& source) const {
  SetBias(index, source.bias);
  const int64_t tap_depth = layout_.depth / source.taps;
  for (int64_t panel = 0; panel < layout_.panels; ++panel) {
    const int64_t first = layout_.first_column(panel);
    const int64_t width = layout_.width(panel);
    const int64_t columns = std::min(width, layout_.columns - first);
    float* weights = matrix(index) + layout_.offset(panel) + width;
    if (columns < width) std::fill_n(weights, width * layout_.depth, 0.0F);
    for (int64_t tap = 0; tap < source.taps && tap_depth > 0; ++tap) {
      const float* from = source.data + tap * source.tap_stride + first * source.column_stride;
      CopyFloats(tap_depth, columns, from, {source.depth_stride, source.column_stride},
                 weights + tap * tap_depth * width, {width, 1});
    }
    for (int64_t k = 0; source.gain != nullptr && k < layout_.depth; ++k) {
      for (int64_t c = 0; c < columns; ++c) weights[k * width + c] *= source.gain[first + c];
    }
  }
}

}  // namespace skiff
