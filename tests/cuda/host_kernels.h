// What the stand-in for a GPU computes.
#ifndef SKIFF_TESTS_CUDA_HOST_KERNELS_H_
#define SKIFF_TESTS_CUDA_HOST_KERNELS_H_

#include "core/backends/cuda/driver/gpu_driver.h"

namespace skiff::testing {

// The launch is not of cuBLAS.
void RunOnHost(const KernelLaunch& launch);
// It does not round to TF32.
void MultiplyOnHost(const BlasProduct& product);

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_CUDA_HOST_KERNELS_H_
