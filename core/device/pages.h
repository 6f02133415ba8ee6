#ifndef SKIFF_CORE_DEVICE_PAGES_H_
#define SKIFF_CORE_DEVICE_PAGES_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "core/base/holding.h"

namespace skiff {

// Memory straight from the operating system, which gets it back on destruction. Unlike the heap,
// it grows without a copy and leaves no fragments.
class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  // Makes at least `bytes` usable. The contents are kept, but may move.
  absl::Status Reserve(int64_t bytes);

  std::byte* data() const { return data_; }
  int64_t capacity() const { return capacity_; }

 private:
  std::byte* data_ = nullptr;
  int64_t capacity_ = 0;
  Holding holding_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DEVICE_PAGES_H_
