#ifndef SKIFF_TESTS_CUDA_HOST_DRIVER_H_
#define SKIFF_TESTS_CUDA_HOST_DRIVER_H_

#include <cstdint>

#include "core/backends/cuda/driver/gpu_driver.h"
#include "skiff/place.h"

namespace skiff::testing {

// What the stand-in has been asked to do, since the process began.
struct DriverCounts {
  int64_t queues;
  int64_t waits;
  int64_t allocations;
  int64_t live_bytes;
  int64_t uploaded_bytes;
  int64_t tf32_products;
};

// A stand-in for a GPU, which runs the kernels' own code on the host. As on a real card, its memory
// faults when the host touches it, and its work is put off until somebody waits for it. It fails on
// arguments that cuBLAS would refuse, and on a write just past a block.
Place HostCheckDevice();
DriverCounts HostCheckCounts();

// The stand-in has this much memory.
inline constexpr int64_t kHostCheckMemory = int64_t{1} << 30;

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_CUDA_HOST_DRIVER_H_
