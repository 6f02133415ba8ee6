#ifndef SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
#define SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_

#include "core/backends/cuda/launch.h"

namespace skiff {

// Queues the products, on Skiff's own kernel or on cuBLAS. The result is not empty.
absl::Status Multiply(CudaContext& context, cuda::Product product);

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_CUDA_PRODUCT_H_
