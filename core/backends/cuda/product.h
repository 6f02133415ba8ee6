#ifndef SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
#define SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_

#include "core/backends/cuda/launch.h"

namespace skiff {

// A batch of row-major products: out = left x right.
struct Product {
  struct Operand {
    const float* data;
    // The distance between rows as they lie in memory.
    int64_t row_stride;
    int64_t batch_stride = 0;
    bool transposed = false;
  };

  // Queues the products. No size may be zero.
  void Run(CudaContext& context) const;

  int64_t rows;
  int64_t depth;
  int64_t columns;
  Operand left;
  Operand right;
  float* out;
  int64_t out_row_stride;
  int64_t out_batch_stride = 0;
  int64_t batch = 1;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
