#include "core/device/pages.h"

#include "core/base/arithmetic.h"
#include "core/base/os.h"
#include "core/base/status.h"

namespace skiff {

Pages::~Pages() {
  if (data_ != nullptr) os::FreePages(data_, capacity_);
}

absl::Status Pages::Reserve(int64_t bytes) {
  if (bytes <= capacity_) return absl::OkStatus();
  // Small regions stay too small for a huge page, which would be resident as a whole.
  constexpr int64_t kHugePage = 2 << 20;
  const int64_t capacity = RoundUp(bytes, bytes < kHugePage ? 64 << 10 : kHugePage);
  void* resized = os::ResizePages(data_, capacity_, capacity);
  if (resized == nullptr) return ResourceExhausted("cannot allocate ", bytes, " bytes");
  data_ = static_cast<std::byte*>(resized);
  capacity_ = capacity;
  holding_.Set({.bytes = capacity});
  return absl::OkStatus();
}

}  // namespace skiff
