#ifndef SKIFF_CORE_BASE_ARITHMETIC_H_
#define SKIFF_CORE_BASE_ARITHMETIC_H_

#include <cstdint>
#include <initializer_list>
#include <limits>

namespace skiff {

// For a >= 0 and b > 0.
constexpr int64_t DivideRoundingUp(int64_t a, int64_t b) { return a / b + (a % b != 0 ? 1 : 0); }
constexpr int64_t RoundUp(int64_t a, int64_t multiple) {
  return DivideRoundingUp(a, multiple) * multiple;
}

// The product of sizes, or the largest int64 if it overflows: an amount that no allocator grants.
constexpr int64_t SaturatingProduct(std::initializer_list<int64_t> factors) {
  int64_t product = 1;
  for (const int64_t factor : factors) {
    if (__builtin_mul_overflow(product, factor, &product)) {
      product = std::numeric_limits<int64_t>::max();
    }
  }
  return product;
}

}  // namespace skiff

#endif  // SKIFF_CORE_BASE_ARITHMETIC_H_
