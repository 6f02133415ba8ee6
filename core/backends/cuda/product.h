#ifndef SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
#define SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_

#include "core/backends/cuda/launch.h"

namespace skiff {

// A batch of matrix products, or a convolution as one: out(row, column) is the ending of the sum,
// over `depth` terms, of left(row, term) * right(column, term).
struct Product {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  cuda::Operand left;
  cuda::Operand right;
  // The results of the batch fill one array, whose rows are the ending's channels. It is not empty.
  float* out;
  int64_t out_row_stride = columns;
  // The strides of `left`, `right` and `out`, from one product to the next.
  cuda::Walk<3> batch = {};
  cuda::Ending ending = {};
};

// Queues the products on cuBLAS, with the kernels that come before and after.
absl::Status Multiply(CudaContext& context, const Product& product);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
