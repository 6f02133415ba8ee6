#ifndef SKIFF_TESTS_CUDA_HOST_DRIVER_H_
#define SKIFF_TESTS_CUDA_HOST_DRIVER_H_

#include <cstdint>
#include <functional>

#include "core/backends/cuda/driver/gpu_driver.h"
#include "skiff/place.h"

namespace skiff::testing {

// What the stand-in has been asked to do, since the process began.
struct DriverCounts {
  int64_t launches;
  int64_t waits;
  int64_t allocations;
  int64_t uploaded_bytes;
  int64_t downloaded_bytes;
  int64_t float16_products;
  int64_t tf32_products;
  // What is there now.
  int64_t live_bytes;
  int64_t live_pinned_bytes;
  int64_t live_queues;
  int64_t live_graphs;
};

// A stand-in for a GPU, which runs the kernels' own code on the host. As on a real card, its memory
// faults when the host touches it, and its work is put off until somebody waits for it. It fails on
// arguments that CUDA or cuBLAS would refuse, on a capture that would have to load or allocate, on
// a write just past a block, and on freeing memory that queued work names.
Place HostCheckDevice();
DriverCounts HostCheckCounts();

// How much one count grows during `action`.
inline int64_t Growth(int64_t DriverCounts::* count, const std::function<void()>& action) {
  const int64_t before = HostCheckCounts().*count;
  action();
  return HostCheckCounts().*count - before;
}

// While one lives, the stand-in misbehaves.
struct Mishap {
  enum Kind { kNone, kWrongFirstSum, kSpoiltCapture };

  explicit Mishap(Kind kind);
  ~Mishap();
};

// The stand-in has this much memory, of which each queue takes some.
inline constexpr int64_t kHostCheckQueueBytes = 1 << 20;
inline constexpr int64_t kHostCheckMemory = int64_t{1} << 30;

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_CUDA_HOST_DRIVER_H_
