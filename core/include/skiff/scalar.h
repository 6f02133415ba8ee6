#ifndef SKIFF_SCALAR_H_
#define SKIFF_SCALAR_H_

#include <concepts>
#include <cstdint>
#include <limits>

namespace skiff {

// A number that keeps its kind, so that a large integer does not lose digits in a double.
class Scalar {
 public:
  constexpr Scalar() = default;
  // NOLINTBEGIN(google-explicit-constructor): a number is a Scalar.
  constexpr Scalar(std::integral auto value)
      : real_(static_cast<double>(value)), integer_(static_cast<int64_t>(value)) {}
  constexpr Scalar(std::floating_point auto value)
      : real_(value), integer_(Truncate(value)), is_integer_(false) {}
  // NOLINTEND(google-explicit-constructor)

  constexpr bool is_integer() const { return is_integer_; }
  constexpr double real() const { return real_; }
  // A real number is truncated toward zero and limited to int64's range; NaN gives 0.
  constexpr int64_t integer() const { return integer_; }

 private:
  static constexpr int64_t Truncate(double value) {
    if (value >= 0x1p63) return std::numeric_limits<int64_t>::max();
    if (value >= -0x1p63) return static_cast<int64_t>(value);
    return value < 0 ? std::numeric_limits<int64_t>::min() : 0;
  }

  double real_ = 0;
  int64_t integer_ = 0;
  bool is_integer_ = true;
};

}  // namespace skiff

#endif  // SKIFF_SCALAR_H_
