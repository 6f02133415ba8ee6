#ifndef SKIFF_CORE_BACKENDS_COMMON_RAMP_H_
#define SKIFF_CORE_BACKENDS_COMMON_RAMP_H_

#include <limits>

#include "core/backends/common/scalar_math.h"

namespace skiff {

// From the simplest to the most general.
enum class RampForm {
  kConstant,  // offset
  kAffine,    // slope * v + offset
  kClamped,   // clamp(slope * v + offset, low, high)
  kGated,     // v * clamp(slope * v + offset, low, high) + shift
};

// A function of one number v that a kernel can compute in registers, such as ReLU or hard swish.
// The default is the identity. Plain data, which may cross to a GPU.
template <class T>
struct BasicRamp {
  static BasicRamp Constant(T value) {
    return {.form = RampForm::kConstant, .slope = 0, .offset = value, .at_nan = value};
  }

  SKIFF_HOST_DEVICE bool IsIdentity() const {
    return form == RampForm::kAffine && slope == 1 && offset == 0;
  }

  // The definition. A kernel may fuse each multiplication with the addition after it.
  SKIFF_HOST_DEVICE T operator()(T v) const {
    if (IsIdentity()) return v;
    return form == RampForm::kConstant ? offset : OnSlope(v);
  }
  // The same, for a ramp that is neither the identity nor a constant.
  SKIFF_HOST_DEVICE T OnSlope(T v) const {
    const T line = v * slope + offset;
    // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
    const T clamped = line != line ? at_nan : ScalarMath<T>::Clamp(line, low, high);
    return form == RampForm::kGated ? v * clamped + shift : clamped;
  }

  template <class U>
  BasicRamp<U> RoundedTo() const {
    return {form, U(slope), U(offset), U(low), U(high), U(at_nan), U(shift)};
  }

  RampForm form = RampForm::kAffine;
  T slope = 1;
  T offset = 0;
  T low = -std::numeric_limits<T>::infinity();
  T high = std::numeric_limits<T>::infinity();
  // The result when v is NaN. `max(v, 0)` passes NaN on, but `max(0, v)` gives zero.
  T at_nan = std::numeric_limits<T>::quiet_NaN();
  T shift = 0;
};

// The compiler composes ramps in float64, and each kernel rounds the outcome once.
using Ramp = BasicRamp<double>;

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_RAMP_H_
