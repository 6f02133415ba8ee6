// How the kernels are spread over a card's threads.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DRIVER_GRIDS_H_
#define SKIFF_CORE_BACKENDS_CUDA_DRIVER_GRIDS_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "core/backends/cuda/driver/gpu_driver.h"

namespace skiff::cuda {

// What a card has, of all that a choice of grid depends on.
struct CardTraits {
  int multiprocessors;
  // That of the code which runs there, as in __CUDA_ARCH__ / 10. PTX may be older than the card.
  int architecture;

  bool has_tf32() const { return architecture >= 80; }
  // Whether a kernel may be started before the one ahead of it has ended.
  bool starts_kernels_early() const { return architecture >= 90; }
};

// The function takes a kernel's parameters, and its count of items.
struct Grid {
  const void* function;
  unsigned blocks;
  unsigned threads;
  unsigned shared_bytes = 0;
};

Grid GridOf(const KernelLaunch& launch, const CardTraits& card);

struct Product;
Grid GridOfProduct(const Product& product, int64_t count, const CardTraits& card);

// These are for the current card. The first fails if the library has no code that it can run.
cudaError_t FindArchitecture(int& architecture);
cudaError_t PrepareProducts();

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DRIVER_GRIDS_H_
