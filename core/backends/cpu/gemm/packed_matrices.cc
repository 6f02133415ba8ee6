#include "core/backends/cpu/gemm/packed_matrices.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "core/backends/cpu/gemm/int16_kernel.h"
#include "core/backends/cpu/gemm/levels.h"
#include "core/backends/cpu/movement/copy_block.h"

namespace skiff {

int64_t PackedMatrices::total_floats() const {
  // The layout's own sums must not overflow.
  if (SaturatingProduct({layout_.padded_columns, layout_.panel_rows()}) > kMaxElements)
    return count_ > 0 ? kMaxElements : 0;
  return std::min(SaturatingProduct({count_, layout_.floats()}), kMaxElements);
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
  constexpr std::array kNames = {"float32", "rounded to int16", "levels in int16"};
  return absl::StrCat("panels of ", layout_.width(0), ", ",
                      kNames[static_cast<int>(layout_.arithmetic)]);
}

bool PackedMatrices::SuitsIntegers(int64_t depth, int64_t columns) {
  // Rounding a row costs as much as some twenty of its columns save, and scaling a result as much
  // as some ten of its terms.
  return depth <= kMostInt16Depth && depth * columns > 24 * depth + 16 * columns && HasQuickInt16();
}

absl::Status PackedMatrices::UseIntegers(Leeway leeway) {
  if (!SuitsIntegers(layout_.depth, layout_.columns)) return absl::OkStatus();
  for (const bool is_exact : {true, false}) {
    if (is_exact ? leeway.input_step == 0 : !leeway.allow_int16) continue;
    PackedMatrices integers = *this;
    PanelLayout& to = integers.layout_;
    to.arithmetic = is_exact ? Arithmetic::kExactInt16 : Arithmetic::kRoundedInt16;
    SKIFF_ASSIGN_OR_RETURN(integers.owner_, AllocateHostMemory(integers.byte_size()));
    integers.data_ = static_cast<float*>(integers.owner_.get());
    const auto converts = [&](int64_t i) {
      return is_exact ? RecoverLevels(layout_, matrix(i), leeway.input_step, to, integers.matrix(i))
                      : RoundWeights(layout_, matrix(i), to, integers.matrix(i));
    };
    if (std::ranges::all_of(std::views::iota(int64_t{0}, count_), converts)) {
      *this = std::move(integers);
      break;
    }
  }
  return absl::OkStatus();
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
