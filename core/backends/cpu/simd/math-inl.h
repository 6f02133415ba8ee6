// Vectors of floats and their arithmetic, for the instruction set that is being compiled.
#if defined(SKIFF_CORE_BACKENDS_CPU_SIMD_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SKIFF_CORE_BACKENDS_CPU_SIMD_MATH_INL_H_
#undef SKIFF_CORE_BACKENDS_CPU_SIMD_MATH_INL_H_
#else
#define SKIFF_CORE_BACKENDS_CPU_SIMD_MATH_INL_H_
#endif

#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "core/backends/cpu/simd/targets.h"
#include "core/tensor/data_type.h"
#include "hwy/cache_control.h"
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using Vector = hn::Vec<FloatTag>;

inline constexpr FloatTag kFloats;
inline constexpr int64_t kLanes = hn::MaxLanes(kFloats);
inline constexpr bool kHas32Registers = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64;

HWY_INLINE Vector Splat(float value) { return hn::Set(kFloats, value); }

// Hides from the compiler how `value` came about. It would otherwise work out every address of an
// unrolled loop ahead of time, and run out of registers.
template <class T>
HWY_INLINE void KeepInOneRegister([[maybe_unused]] T& value) {
#if !HWY_COMPILER_MSVC
  asm("" : "+r"(value));
#endif
}

// Calls `step(0)` to `step(kCount - 1)`. A loop would be unrolled too late for the compiler to keep
// an array that it indexes in registers.
template <int kCount, class Step>
HWY_INLINE void Unrolled(const Step& step) {
  if constexpr (kCount > 0) {
    Unrolled<kCount - 1>(step);
    step(std::integral_constant<int, kCount - 1>());
  }
}

// Starts to fetch a line into the second-level cache. The address need not be valid.
HWY_INLINE void FetchAhead(const void* address) {
#if HWY_COMPILER_MSVC
  hwy::Prefetch(static_cast<const char*>(address));
#else
  __builtin_prefetch(address, 0, 2);
#endif
}

// The lanes of a vector that lie within an array: all of them, or the first few at its end.
struct AllLanes {
  HWY_INLINE Vector Load(const float* from, float /*rest*/ = 0) const {
    return hn::LoadU(kFloats, from);
  }
  HWY_INLINE void Store(Vector value, float* to) const { hn::StoreU(value, kFloats, to); }
  HWY_INLINE Vector ZeroRest(Vector value) const { return value; }
};

struct FirstLanes {
  HWY_INLINE Vector Load(const float* from, float rest = 0) const {
    return hn::LoadNOr(Splat(rest), kFloats, from, count);
  }
  HWY_INLINE void Store(Vector value, float* to) const { hn::StoreN(value, kFloats, to, count); }
  HWY_INLINE Vector ZeroRest(Vector value) const {
    return hn::IfThenElseZero(hn::FirstN(kFloats, count), value);
  }

  size_t count;
};

// Calls `step(index, lanes)` for each vector of an array of `size` floats. The last few elements
// go through the same arithmetic as the others, so a result never depends on its position.
template <class Step>
HWY_INLINE void ForEachVector(int64_t size, const Step& step) {
  int64_t index = 0;
  for (; index + kLanes <= size; index += kLanes) step(index, AllLanes());
  if (index < size) step(index, FirstLanes{static_cast<size_t>(size - index)});
}

// The arithmetic of element-wise formulas. It matches ScalarMath<float>, also for NaN and infinity,
// but for the last bits of the transcendental functions.
struct SimdMath {
  using Number = Vector;
  using Mask = hn::Mask<FloatTag>;

  static HWY_INLINE Number Splat(Scalar value) {
    return hn::Set(kFloats, ConvertElement<float>(value));
  }
  static HWY_INLINE Number Select(Mask test, Number yes, Number no) {
    return hn::IfThenElse(test, yes, no);
  }

  static HWY_INLINE Number Add(Number a, Number b) { return hn::Add(a, b); }
  static HWY_INLINE Number Subtract(Number a, Number b) { return hn::Sub(a, b); }
  static HWY_INLINE Number Multiply(Number a, Number b) { return hn::Mul(a, b); }
  static HWY_INLINE Number Divide(Number a, Number b) { return hn::Div(a, b); }
  static HWY_INLINE Number Negate(Number a) { return hn::Neg(a); }

  static HWY_INLINE Mask Equal(Number a, Number b) { return hn::Eq(a, b); }
  static HWY_INLINE Mask NotEqual(Number a, Number b) { return hn::Not(hn::Eq(a, b)); }
  static HWY_INLINE Mask Less(Number a, Number b) { return hn::Lt(a, b); }
  static HWY_INLINE Mask LessEqual(Number a, Number b) { return hn::Le(a, b); }
  static HWY_INLINE Mask Greater(Number a, Number b) { return hn::Gt(a, b); }
  static HWY_INLINE Mask GreaterEqual(Number a, Number b) { return hn::Ge(a, b); }
  static HWY_INLINE Mask And(Mask a, Mask b) { return hn::And(a, b); }
  static HWY_INLINE Mask Or(Mask a, Mask b) { return hn::Or(a, b); }
  static HWY_INLINE Mask Not(Mask a) { return hn::Not(a); }

  // Where either is NaN, these give `a`. The x86 instructions give their second operand.
  static HWY_INLINE Number Min(Number a, Number b) {
    return HWY_ARCH_X86 ? hn::Min(b, a) : Select(Less(b, a), b, a);
  }
  static HWY_INLINE Number Max(Number a, Number b) {
    return HWY_ARCH_X86 ? hn::Max(b, a) : Select(Less(a, b), b, a);
  }
  static HWY_INLINE Number Clamp(Number a, Number low, Number high) {
    return Min(Max(a, low), high);
  }
  static HWY_INLINE Number Abs(Number a) { return hn::Abs(a); }
  static HWY_INLINE Number Sqrt(Number a) { return hn::Sqrt(a); }
  static HWY_INLINE Number CopySign(Number a, Number b) { return hn::CopySign(a, b); }

  static HWY_INLINE Number Floor(Number a) { return hn::Floor(a); }
  static HWY_INLINE Number Ceil(Number a) { return hn::Ceil(a); }
  static HWY_INLINE Number Trunc(Number a) { return hn::Trunc(a); }
  static HWY_INLINE Number Rint(Number a) { return hn::Round(a); }
  static HWY_INLINE Number Round(Number a) {
    return Trunc(Add(a, CopySign(Splat(0x1.fffffep-2), a)));
  }

  // e^a is 2^n e^r, where r is at most ln(2) / 2. The polynomial is a minimax fit, within 4e-9.
  static HWY_INLINE Number Exp(Number a) {
    const Number limited = Clamp(a, Splat(-104), Splat(89));
    // Adding this rounds to a whole number, which the low bits then hold.
    const Number shifter = Splat(0x1.8p23);
    const Number shifted = hn::MulAdd(limited, Splat(std::numbers::log2e), shifter);
    const Number n = Subtract(shifted, shifter);
    constexpr double kShortLn2 = 0x1.63p-1;  // Its product with n is exact.
    const Number r = hn::NegMulAdd(n, Splat(std::numbers::ln2 - kShortLn2),
                                   hn::NegMulAdd(n, Splat(kShortLn2), limited));
    const Number power = Polynomial(r, 1.0, 1.0, 0.499999934, 0.166665205, 0.0416683899,
                                    0.00836873621, 0.00138145581);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    return Number{_mm512_scalef_ps(power.raw, n.raw)};
#else
    // In two steps, since 2^n itself may be out of range.
    const hn::RebindToSigned<FloatTag> integers;
    const auto biased =
        hn::Sub(hn::BitCast(integers, shifted), hn::BitCast(integers, Splat(0x1.8p23 - 2 * 127)));
    const auto half = hn::ShiftRight<1>(biased);
    return Multiply(Multiply(power, hn::BitCast(kFloats, hn::ShiftLeft<23>(half))),
                    hn::BitCast(kFloats, hn::ShiftLeft<23>(hn::Sub(biased, half))));
#endif
  }

  // Highway's functions are for finite arguments of limited size.
  static HWY_INLINE Number Tanh(Number a) { return KeepNan(a, hn::Tanh(kFloats, a)); }
  static HWY_INLINE Number Expm1(Number a) {
    return Select(Less(Abs(a), Splat(16)), hn::Expm1(kFloats, a), Subtract(Exp(a), Splat(1)));
  }
  static HWY_INLINE Number Log(Number a) { return WithLogLimits(a, hn::Log(kFloats, a)); }
  static HWY_INLINE Number Log1p(Number a) {
    return WithLogLimits(Add(a, Splat(1)), hn::Log1p(kFloats, a));
  }
  static HWY_INLINE Number Sigmoid(Number a) {
    return Divide(Splat(1), Add(Splat(1), Exp(Negate(a))));
  }

  // A minimax fit, with a relative error of 3e-7 once it is rounded. It passes 1 before 4.
  static HWY_INLINE Number Erf(Number a) {
    const Number x = Clamp(a, Splat(-4), Splat(4));
    const Number square = Multiply(x, x);
    const Number above = Polynomial(square, 1.12837915, 0.190409836, 0.0527491091, 0.00376574663,
                                    0.000284882977, 2.05002486e-6);
    const Number below = Polynomial(square, 1.0, 0.502079064, 0.114110451, 0.0149694765,
                                    0.00116256213, 3.80910856e-5);
    return Clamp(Divide(Multiply(x, above), below), Splat(-1), Splat(1));
  }

 private:
  static HWY_INLINE Number KeepNan(Number argument, Number result) {
    return Select(hn::IsNaN(argument), argument, result);
  }

  static HWY_INLINE Number WithLogLimits(Number argument, Number result) {
    const Number infinity = Splat(std::numeric_limits<float>::infinity());
    const Number zero = Splat(0);
    const Number outside = Select(Equal(argument, zero), Negate(infinity), hn::NaN(kFloats));
    return Select(Greater(argument, zero), Select(Less(argument, infinity), result, infinity),
                  outside);
  }

  // Coefficients start from the constant term.
  template <class... Higher>
  static HWY_INLINE Number Polynomial(Number x, double constant, Higher... higher) {
    if constexpr (sizeof...(Higher) == 0) {
      return Splat(constant);
    } else {
      return hn::MulAdd(Polynomial(x, higher...), x, Splat(constant));
    }
  }
};

}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SKIFF_CORE_BACKENDS_CPU_SIMD_MATH_INL_H_
