#ifndef SKIFF_CORE_DEVICE_THREAD_POOL_H_
#define SKIFF_CORE_DEVICE_THREAD_POOL_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"

namespace skiff {

// Workers that help callers through loops. Any number of threads may call at once: each loop
// takes the workers that are idle when it starts, and its caller does what they leave. Workers
// start when first needed, spin briefly between loops, and then sleep.
class ThreadPool {
 public:
  static constexpr int kMaxThreads = 64;

  // `thread` is below the loop's `threads`, and no two calls that overlap in time share it.
  using Task = absl::FunctionRef<void(int64_t index, int thread)>;

  // `threads` counts the caller, so there is one worker fewer.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int threads() const { return static_cast<int>(workers_.size()) + 1; }

  // Calls `task` once for each index in [0, count), on at most `threads` threads, and returns when
  // all are done. An exception from a task is thrown again here.
  void Run(int64_t count, int threads, Task task);

 private:
  class Worker;

  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_THREAD_POOL_H_
