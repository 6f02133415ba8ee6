#ifndef SKIFF_CORE_DEVICE_MEMORY_BUDGET_H_
#define SKIFF_CORE_DEVICE_MEMORY_BUDGET_H_

#include <atomic>
#include <cstdint>

#include "core/base/status.h"

namespace skiff {

// Counts the bytes that one run holds, against a limit. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(int64_t limit) : limit_(limit) {}

  absl::Status Take(int64_t bytes) {
    int64_t used = used_;
    do {
      if (bytes > limit_ - used) {
        return ResourceExhausted("the run holds ", used, " bytes and needs ", bytes,
                                 " more, but its limit is ", limit_);
      }
    } while (!used_.compare_exchange_weak(used, used + bytes));
    return absl::OkStatus();
  }

  // Whether that much could be taken if nothing else were.
  bool Allows(int64_t bytes) const { return bytes <= limit_; }

  void Return(int64_t bytes) {
    // Most kernels take nothing, and should not fetch the count from another core for it.
    if (bytes != 0) used_ -= bytes;
  }
  void Reset() { used_ = 0; }

 private:
  int64_t limit_;
  std::atomic<int64_t> used_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_MEMORY_BUDGET_H_
