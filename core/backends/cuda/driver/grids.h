// How the kernels are spread over a card's threads.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DRIVER_GRIDS_H_
#define SKIFF_CORE_BACKENDS_CUDA_DRIVER_GRIDS_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "core/backends/cuda/driver/gpu_driver.h"

namespace skiff::cuda {

// The function takes a kernel's parameters, and its count of items.
struct Grid {
  const void* function;
  unsigned blocks;
  unsigned threads;
};

// The launch is not of cuBLAS.
Grid GridOf(const KernelLaunch& launch);

// Fails if the library has no code that the current card can run.
cudaError_t CheckKernelsCanRun();

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DRIVER_GRIDS_H_
