#ifndef SKIFF_CORE_BACKENDS_COMMON_PACKED_WEIGHTS_H_
#define SKIFF_CORE_BACKENDS_COMMON_PACKED_WEIGHTS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace skiff {

// An op's constant inputs, rearranged for one kernel. Each layout is a derived class. Immutable.
class PackedWeights {
 public:
  virtual ~PackedWeights() = default;

  // For a printed plan: "panels of 16, float32".
  virtual std::string layout() const = 0;
  virtual int64_t byte_size() const = 0;
};

// How a kernel reaches its weights. Null if `packed` is; fails if it is in another kernel's layout.
template <class Layout>
absl::StatusOr<const Layout*> PackedAs(const PackedWeights* packed) {
  const auto* own = dynamic_cast<const Layout*>(packed);
  if (own != nullptr || packed == nullptr) return own;
  return absl::InternalError("the weights were packed for another kernel, as " + packed->layout());
}

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_PACKED_WEIGHTS_H_
