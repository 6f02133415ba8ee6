// Cuts matrix products into blocks for the caches and the threads.
#ifndef SKIFF_CORE_BACKENDS_CPU_GEMM_GEMM_H_
#define SKIFF_CORE_BACKENDS_CPU_GEMM_GEMM_H_

#include "absl/functional/function_ref.h"
#include "core/backends/cpu/gemm/packed_matrices.h"

namespace skiff {

// A batch of products, one for each matrix of `weights`.
struct Gemm {
  // Fills the table of a GemmBlock for rows [first_row, first_row + rows) of product `index`.
  using PointAtRows = absl::FunctionRef<void(int64_t index, int64_t first_row, int64_t rows,
                                             int thread, const float** table)>;

  absl::Status Run(CpuContext& context, PointAtRows point) const;
  // Takes left operands whose rows are `stride` apart, and whose first rows are `batch_stride`
  // apart.
  absl::Status Run(CpuContext& context, const float* x, int64_t stride, int64_t batch_stride) const;

  const PackedMatrices& weights;
  int64_t rows;
  FusedOutput out;
  int64_t out_stride;
  int64_t out_batch_stride = 0;
  int64_t taps = 1;
};

// Computes product `index` alone, on this thread: for kernels that divide their work in another
// way. `scratch` has ScratchFloats(weights.layout(), rows), which is none for float32.
void MultiplyRows(const float* x, int64_t rows, int64_t stride, const PackedMatrices& weights,
                  int64_t index, const FusedOutput& out, int64_t out_stride,
                  float* scratch = nullptr);

int64_t ScratchFloats(const PanelLayout& layout, int64_t rows);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CPU_GEMM_GEMM_H_
