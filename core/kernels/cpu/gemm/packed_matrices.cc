#include "core/kernels/cpu/gemm/packed_matrices.h"

#include <algorithm>

#include "core/kernels/cpu/movement/copy_block.h"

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

void PackedMatrices::Pack(int64_t index, const MatrixSource& source) const {
  const int64_t tap_depth = layout_.depth / source.taps;
  for (int64_t panel = 0; panel < layout_.panels; ++panel) {
    const int64_t first = layout_.first_column(panel);
    const int64_t width = layout_.width(panel);
    const int64_t columns = std::min(width, layout_.columns - first);
    float* biases = data_ + index * layout_.floats() + layout_.offset(panel);
    float* weights = biases + width;

    std::fill_n(biases, columns < width ? width * (layout_.depth + 1) : width, 0.0F);
    if (source.bias != nullptr) std::copy_n(source.bias + first, columns, biases);
    for (int64_t tap = 0; tap < source.taps && tap_depth > 0; ++tap) {
      const float* from = source.data + tap * source.tap_stride + first * source.column_stride;
      CopyBlock(tap_depth, columns, sizeof(float), reinterpret_cast<const std::byte*>(from),
                {source.depth_stride, source.column_stride},
                reinterpret_cast<std::byte*>(weights + tap * tap_depth * width), {width, 1});
    }
    for (int64_t k = 0; source.gain != nullptr && k < layout_.depth; ++k) {
      for (int64_t c = 0; c < columns; ++c) weights[k * width + c] *= source.gain[first + c];
    }
  }
}

}  // namespace skiff
