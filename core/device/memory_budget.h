#ifndef SKIFF_CORE_DEVICE_MEMORY_BUDGET_H_
#define SKIFF_CORE_DEVICE_MEMORY_BUDGET_H_

#include <cstdint>

#include "core/base/status.h"

namespace skiff {

// Counts the bytes that one run holds, against a limit.
class MemoryBudget {
 public:
  explicit MemoryBudget(int64_t limit) : limit_(limit) {}

  absl::Status Take(int64_t bytes) {
    if (bytes > limit_ - used_) {
      return ResourceExhausted("the run holds ", used_, " bytes and needs ", bytes,
                               " more, but its limit is ", limit_);
    }
    used_ += bytes;
    return absl::OkStatus();
  }

  void Return(int64_t bytes) { used_ -= bytes; }
  void Reset() { used_ = 0; }

 private:
  int64_t limit_;
  int64_t used_ = 0;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_MEMORY_BUDGET_H_
