#ifndef SKIFF_CORE_VISION_CALL_LIMITS_H_
#define SKIFF_CORE_VISION_CALL_LIMITS_H_

#include <chrono>
#include <cstdint>

#include "failures.h"
#include "skiff/model.h"

namespace skiff::vision {

// What the caller allows one call. By default, anything.
struct CallLimits {
  // Every loop over rows of pixels, or over runs of a model, calls this.
  void CheckTime() const {
    if (run.stop_token.stop_requested()) Fail(ErrorCode::kCancelled, "the call was cancelled");
    if (run.deadline && std::chrono::steady_clock::now() >= *run.deadline)
      Fail(ErrorCode::kDeadlineExceeded, "the deadline has passed");
  }

  void CheckDecodedBytes(int64_t bytes) const {
    if (memory_limit == 0 || bytes <= memory_limit) return;
    Fail(ErrorCode::kResourceExhausted, "decoding takes ", bytes,
         " bytes, but the memory limit is ", memory_limit);
  }

  // Only the stop token and the deadline are set.
  RunOptions run = {};
  // As in LoadOptions.
  int64_t memory_limit = 0;
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_CALL_LIMITS_H_
