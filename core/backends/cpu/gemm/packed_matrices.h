#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_PACKED_MATRICES_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_PACKED_MATRICES_H_

#include <memory>
#include <string>

#include "core/backends/common/optional_input.h"
#include "core/backends/common/packed_weights.h"
#include "core/backends/cpu/gemm/microkernel.h"
#include "core/device/cpu_context.h"

namespace skiff {

// A matrix as it lies before packing. Row `tap * tap_depth + k`, column `c` is at
// data[tap * tap_stride + k * depth_stride + c * column_stride].
struct MatrixSource {
  const float* data;
  int64_t depth_stride;
  int64_t column_stride;
  int64_t taps = 1;
  int64_t tap_stride = 0;
  // For each column, a factor and an addend. Either may be null.
  const float* gain = nullptr;
  const float* bias = nullptr;
};

// What a layer may do to its operands, as the attributes of these names say.
struct Leeway {
  template <class Args>
  static Leeway Of(const Args& args) {
    return {static_cast<float>(args.input_step), args.allow_int16};
  }

  float input_step = 0;
  bool allow_int16 = false;
};

// The right operands of a batch of products, all of one size, in the microkernel's layout.
class PackedMatrices {
 public:
  PackedMatrices() = default;
  // The elements are not set until each matrix is packed.
  static absl::StatusOr<PackedMatrices> Allocate(int64_t count, int64_t depth, int64_t columns);
  static absl::StatusOr<PackedMatrices> InScratch(CpuContext& context, int64_t count, int64_t depth,
                                                  int64_t columns);

  static PackedMatrices At(float* memory, int64_t count, int64_t depth, int64_t columns) {
    PackedMatrices matrices(count, depth, columns);
    matrices.data_ = memory;
    return matrices;
  }

  void Pack(int64_t index, const MatrixSource& source) const;

  // Once all are packed: turns the matrices to integers, if that is allowed and quicker.
  absl::Status UseIntegers(Leeway leeway);
  // Whether that is quicker, for matrices of such a size.
  static bool SuitsIntegers(int64_t depth, int64_t columns);

  int64_t count() const { return count_; }
  const PanelLayout& layout() const { return layout_; }
  int64_t byte_size() const { return total_floats() * sizeof(float); }
  // For PackedWeights::layout: "panels of 16, float32".
  std::string DescribeLayout() const;
  float* matrix(int64_t index) const { return data_ + index * layout_.floats(); }

 private:
  PackedMatrices(int64_t count, int64_t depth, int64_t columns)
      : count_(count), layout_(PanelLayout::For(depth, columns)) {}
  int64_t total_floats() const;
  // A null `bias` means zeros.
  void SetBias(int64_t index, const float* bias) const;

  int64_t count_ = 0;
  PanelLayout layout_;
  float* data_ = nullptr;
  std::shared_ptr<void> owner_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_PACKED_MATRICES_H_
