#ifndef SKIFF_CORE_VISION_FEED_H_
#define SKIFF_CORE_VISION_FEED_H_

#include <exception>
#include <string_view>

#include "byte_source.h"
#include "call_limits.h"

namespace skiff::vision {

// Gives a C library its input in order. No exception may pass through such a library, so a failure
// to read, or a limit, ends the input and is kept for later.
class Feed {
 public:
  Feed(ByteSource& bytes, const CallLimits& limits) : bytes_(bytes), limits_(limits) {}

  // As ByteSource::Read.
  std::string_view Next(int64_t count) noexcept {
    try {
      limits_.CheckTime();
      const std::string_view bytes = count > 0 && !failure_ ? bytes_.Read(offset_, count) : "";
      offset_ += std::ssize(bytes);
      return bytes;
    } catch (...) {
      failure_ = std::current_exception();
      return {};
    }
  }

  int64_t offset() const { return offset_; }
  void MoveTo(int64_t offset) { offset_ = offset; }

  bool MayGoOn() noexcept {
    Next(0);
    return !failure_;
  }

  void ThrowIfFailed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  ByteSource& bytes_;
  const CallLimits& limits_;
  int64_t offset_ = 0;
  std::exception_ptr failure_;
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_FEED_H_
