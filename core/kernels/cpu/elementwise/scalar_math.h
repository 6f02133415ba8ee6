#ifndef SKIFF_CORE_KERNELS_CPU_ELEMENTWISE_SCALAR_MATH_H_
#define SKIFF_CORE_KERNELS_CPU_ELEMENTWISE_SCALAR_MATH_H_

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/tensor/data_type.h"

namespace skiff {

// The arithmetic of element-wise formulas, on one element. Every function is defined for every
// argument: integers wrap around, and their division by zero gives zero.
template <class T>
struct ScalarMath {
  using Number = T;
  using Mask = bool;
  // Unsigned arithmetic cannot overflow.
  using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  // What the functions of <cmath> are given.
  using Real = std::conditional_t<std::is_integral_v<T>, double, T>;

  static T Splat(Scalar value) { return ConvertElement<T>(value); }
  static T Select(bool test, T yes, T no) { return test ? yes : no; }

  static T Add(T a, T b) { return Narrow(Wide(a) + Wide(b)); }
  static T Subtract(T a, T b) { return Narrow(Wide(a) - Wide(b)); }
  static T Multiply(T a, T b) { return Narrow(Wide(a) * Wide(b)); }
  static T Negate(T a) { return Narrow(-Wide(a)); }
  static T Divide(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      if (b == 0) return 0;
      if (std::is_signed_v<T> && b == static_cast<T>(-1)) return Negate(a);
    }
    return a / b;
  }

  static bool Equal(T a, T b) { return a == b; }
  static bool NotEqual(T a, T b) { return a != b; }
  static bool Less(T a, T b) { return a < b; }
  static bool LessEqual(T a, T b) { return a <= b; }
  static bool Greater(T a, T b) { return a > b; }
  static bool GreaterEqual(T a, T b) { return a >= b; }
  static bool And(bool a, bool b) { return a && b; }
  static bool Or(bool a, bool b) { return a || b; }
  static bool Not(bool a) { return !a; }

  // Where either is NaN, these give `a`.
  static T Min(T a, T b) { return b < a ? b : a; }
  static T Max(T a, T b) { return a < b ? b : a; }
  static T Clamp(T a, T low, T high) { return Min(Max(a, low), high); }
  static T Abs(T a) { return LessEqual(a, 0) ? Subtract(0, a) : a; }

  static T Sqrt(T a) { return Narrow(std::sqrt(Real(a))); }
  static T Exp(T a) { return Narrow(std::exp(Real(a))); }
  static T Tanh(T a) { return Narrow(std::tanh(Real(a))); }
  static T Sigmoid(T a) { return Narrow(1 / (1 + std::exp(-Real(a)))); }
  static T Erf(T a) { return Narrow(std::erf(Real(a))); }

 private:
  static Wrapping Wide(T a) { return static_cast<Wrapping>(a); }
  static T Narrow(auto a) { return ConvertElement<T>(a); }
};

}  // namespace skiff

#endif  // SKIFF_CORE_KERNELS_CPU_ELEMENTWISE_SCALAR_MATH_H_
