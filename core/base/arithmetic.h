#ifndef SKIFF_CORE_BASE_ARITHMETIC_H_
#define SKIFF_CORE_BASE_ARITHMETIC_H_

#include <cstdint>
#include <initializer_list>
#include <limits>

#include "absl/numeric/int128.h"

namespace skiff {

// For a >= 0 and b > 0.
constexpr int64_t DivideRoundingUp(int64_t a, int64_t b) { return a / b + (a % b != 0 ? 1 : 0); }
constexpr int64_t RoundUp(int64_t a, int64_t multiple) {
  return DivideRoundingUp(a, multiple) * multiple;
}

inline bool FitsInt64(absl::int128 value) { return value == static_cast<int64_t>(value); }

// The product of sizes, or the largest int64 if it overflows: an amount that no allocator grants.
inline int64_t SaturatingProduct(std::initializer_list<int64_t> factors) {
  int64_t product = 1;
  for (const int64_t factor : factors) {
    const bool fits = FitsInt64(absl::int128(product) * factor);
    product = fits ? product * factor : std::numeric_limits<int64_t>::max();
  }
  return product;
}

}  // namespace skiff

#endif  // SKIFF_CORE_BASE_ARITHMETIC_H_
