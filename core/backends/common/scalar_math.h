#ifndef SKIFF_CORE_BACKENDS_COMMON_SCALAR_MATH_H_
#define SKIFF_CORE_BACKENDS_COMMON_SCALAR_MATH_H_

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/base/host_device.h"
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

  SKIFF_HOST_DEVICE static T Splat(Scalar value) { return ConvertElement<T>(value); }
  SKIFF_HOST_DEVICE static T Select(bool test, T yes, T no) { return test ? yes : no; }

  SKIFF_HOST_DEVICE static T Add(T a, T b) { return Narrow(Wide(a) + Wide(b)); }
  SKIFF_HOST_DEVICE static T Subtract(T a, T b) { return Narrow(Wide(a) - Wide(b)); }
  SKIFF_HOST_DEVICE static T Multiply(T a, T b) { return Narrow(Wide(a) * Wide(b)); }
  SKIFF_HOST_DEVICE static T Negate(T a) { return Narrow(-Wide(a)); }
  SKIFF_HOST_DEVICE static T Divide(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      if (b == 0) return 0;
      if (std::is_signed_v<T> && b == static_cast<T>(-1)) return Negate(a);
    }
    return a / b;
  }

  // These two round the quotient down.
  SKIFF_HOST_DEVICE static T Remainder(T a, T b) {
    T rest = 0;
    if constexpr (std::is_integral_v<T>) {
      rest = Subtract(a, Multiply(Divide(a, b), b));
    } else {
      rest = std::fmod(a, b);
    }
    return rest != 0 && Less(rest, 0) != Less(b, 0) ? Add(rest, b) : rest;
  }
  SKIFF_HOST_DEVICE static T FloorDivide(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      const T quotient = Divide(a, b);
      return Multiply(quotient, b) != a && Less(a, 0) != Less(b, 0) ? Subtract(quotient, 1)
                                                                    : quotient;
    } else {
      return b == 0 ? a / b : std::rint((a - Remainder(a, b)) / b);
    }
  }
  SKIFF_HOST_DEVICE static T Pow(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      if (Less(b, 0)) return Abs(a) == 1 ? Select(b % 2 == 0, 1, a) : 0;
      T power = 1;
      for (; b > 0; b /= 2, a = Multiply(a, a)) power = b % 2 == 0 ? power : Multiply(power, a);
      return power;
    } else {
      return std::pow(a, b);
    }
  }

  SKIFF_HOST_DEVICE static T BitAnd(T a, T b) { return a & b; }
  SKIFF_HOST_DEVICE static T BitOr(T a, T b) { return a | b; }
  SKIFF_HOST_DEVICE static T BitXor(T a, T b) { return a ^ b; }
  SKIFF_HOST_DEVICE static T BitNot(T a) { return BitXor(a, Narrow(-1)); }
  SKIFF_HOST_DEVICE static T ShiftLeft(T a, T b) {
    return Wide(b) < kBits ? Narrow(Wide(a) << b) : 0;
  }
  SKIFF_HOST_DEVICE static T ShiftRight(T a, T b) {
    return Wide(b) < kBits ? a >> b : Select(Less(a, 0), Narrow(-1), 0);
  }
  SKIFF_HOST_DEVICE static T ShiftRightUnsigned(T a, T b) {
    return Wide(b) < kBits ? Narrow(static_cast<std::make_unsigned_t<T>>(a) >> b) : 0;
  }

  SKIFF_HOST_DEVICE static bool Equal(T a, T b) { return a == b; }
  SKIFF_HOST_DEVICE static bool NotEqual(T a, T b) { return a != b; }
  SKIFF_HOST_DEVICE static bool Less(T a, T b) { return a < b; }
  SKIFF_HOST_DEVICE static bool LessEqual(T a, T b) { return a <= b; }
  SKIFF_HOST_DEVICE static bool Greater(T a, T b) { return a > b; }
  SKIFF_HOST_DEVICE static bool GreaterEqual(T a, T b) { return a >= b; }
  SKIFF_HOST_DEVICE static bool And(bool a, bool b) { return a && b; }
  SKIFF_HOST_DEVICE static bool Or(bool a, bool b) { return a || b; }
  SKIFF_HOST_DEVICE static bool Not(bool a) { return !a; }

  // Where either is NaN, these give `a`.
  SKIFF_HOST_DEVICE static T Min(T a, T b) { return b < a ? b : a; }
  SKIFF_HOST_DEVICE static T Max(T a, T b) { return a < b ? b : a; }
  SKIFF_HOST_DEVICE static T Clamp(T a, T low, T high) { return Min(Max(a, low), high); }
  SKIFF_HOST_DEVICE static T Abs(T a) { return LessEqual(a, 0) ? Subtract(0, a) : a; }

  SKIFF_HOST_DEVICE static T CopySign(T a, T b) { return Narrow(std::copysign(Real(a), Real(b))); }

  SKIFF_HOST_DEVICE static T Floor(T a) { return kIsInteger ? a : Narrow(std::floor(Real(a))); }
  SKIFF_HOST_DEVICE static T Ceil(T a) { return kIsInteger ? a : Narrow(std::ceil(Real(a))); }
  SKIFF_HOST_DEVICE static T Trunc(T a) { return kIsInteger ? a : Narrow(std::trunc(Real(a))); }
  // A tie goes to the even integer in the first, and away from zero in the second.
  SKIFF_HOST_DEVICE static T Rint(T a) { return kIsInteger ? a : Narrow(std::rint(Real(a))); }
  SKIFF_HOST_DEVICE static T Round(T a) { return kIsInteger ? a : Narrow(std::round(Real(a))); }

  SKIFF_HOST_DEVICE static T Sqrt(T a) { return Narrow(std::sqrt(Real(a))); }
  SKIFF_HOST_DEVICE static T Exp(T a) { return Narrow(std::exp(Real(a))); }
  SKIFF_HOST_DEVICE static T Tanh(T a) { return Narrow(std::tanh(Real(a))); }
  SKIFF_HOST_DEVICE static T Sigmoid(T a) { return Narrow(1 / (1 + std::exp(-Real(a)))); }
  SKIFF_HOST_DEVICE static T Erf(T a) { return Narrow(std::erf(Real(a))); }
  SKIFF_HOST_DEVICE static T Expm1(T a) { return Narrow(std::expm1(Real(a))); }
  SKIFF_HOST_DEVICE static T Log(T a) { return Narrow(std::log(Real(a))); }
  SKIFF_HOST_DEVICE static T Log1p(T a) { return Narrow(std::log1p(Real(a))); }
  SKIFF_HOST_DEVICE static T Log2(T a) { return Narrow(std::log2(Real(a))); }
  SKIFF_HOST_DEVICE static T Log10(T a) { return Narrow(std::log10(Real(a))); }
  SKIFF_HOST_DEVICE static T Sin(T a) { return Narrow(std::sin(Real(a))); }
  SKIFF_HOST_DEVICE static T Cos(T a) { return Narrow(std::cos(Real(a))); }
  SKIFF_HOST_DEVICE static T Tan(T a) { return Narrow(std::tan(Real(a))); }
  SKIFF_HOST_DEVICE static T Asin(T a) { return Narrow(std::asin(Real(a))); }
  SKIFF_HOST_DEVICE static T Acos(T a) { return Narrow(std::acos(Real(a))); }
  SKIFF_HOST_DEVICE static T Atan(T a) { return Narrow(std::atan(Real(a))); }
  SKIFF_HOST_DEVICE static T Sinh(T a) { return Narrow(std::sinh(Real(a))); }
  SKIFF_HOST_DEVICE static T Cosh(T a) { return Narrow(std::cosh(Real(a))); }
  SKIFF_HOST_DEVICE static T Asinh(T a) { return Narrow(std::asinh(Real(a))); }
  SKIFF_HOST_DEVICE static T Acosh(T a) { return Narrow(std::acosh(Real(a))); }
  SKIFF_HOST_DEVICE static T Atanh(T a) { return Narrow(std::atanh(Real(a))); }
  SKIFF_HOST_DEVICE static T Atan2(T a, T b) { return Narrow(std::atan2(Real(a), Real(b))); }
  SKIFF_HOST_DEVICE static T Lgamma(T a) {
#if defined(__CUDA_ARCH__) || !defined(__linux__)
    return Narrow(std::lgamma(Real(a)));
#else
    int sign = 0;  // std::lgamma keeps this in a global.
    return Narrow(lgamma_r(a, &sign));
#endif
  }

  // The derivative of Lgamma: reflected to the positive side, stepped up to where its asymptotic
  // series is accurate, and then that series.
  SKIFF_HOST_DEVICE static T Digamma(T a) {
    constexpr double kPi = 3.141592653589793;
    double x = a;
    double sum = 0;
    if (x < 0) {
      sum = x == std::floor(x) ? NAN : -kPi / std::tan(kPi * (x - std::floor(x)));
      x = 1 - x;
    }
    while (x < 20) sum -= 1 / x++;
    const double z = 1 / (x * x);
    return Narrow(sum + std::log(x) - 0.5 / x -
                  z * (1.0 / 12 - z * (1.0 / 120 - z * (1.0 / 252 - z * (1.0 / 240 - z / 132)))));
  }

 private:
  static constexpr bool kIsInteger = std::is_integral_v<T>;
  static constexpr uint64_t kBits = 8 * sizeof(T);

  SKIFF_HOST_DEVICE static Wrapping Wide(T a) { return static_cast<Wrapping>(a); }
  SKIFF_HOST_DEVICE static T Narrow(auto a) { return ConvertElement<T>(a); }
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_SCALAR_MATH_H_
