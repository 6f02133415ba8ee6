// Keeps the count that ResourcesHeld gives.
#ifndef SKIFF_CORE_BASE_HOLDING_H_
#define SKIFF_CORE_BASE_HOLDING_H_

#include <utility>

#include "skiff/resources.h"

namespace skiff {

// Thread-safe. Whatever is added must later be taken back, by a negative change.
void ChangeResourcesHeld(Resources change);
// Nothing in this folder's static library is exported, so api/ gives this its public name.
Resources TotalHeld();

// Counts some resources for as long as it lives.
class Holding {
 public:
  Holding() = default;
  explicit Holding(Resources resources) { Set(resources); }
  Holding(Holding&& other) noexcept : resources_(std::exchange(other.resources_, {})) {}
  Holding& operator=(Holding&&) = delete;
  ~Holding() { Set({}); }

  void Set(Resources resources) {
    ChangeResourcesHeld({resources.bytes - resources_.bytes, resources.files - resources_.files});
    resources_ = resources;
  }

 private:
  Resources resources_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BASE_HOLDING_H_
