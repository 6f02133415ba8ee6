// Finds out, from its formula alone, whether an element-wise op is simple enough to fold into the
// op before it.
#ifndef SKIFF_CORE_COMPILE_RAMP_H_
#define SKIFF_CORE_COMPILE_RAMP_H_

#include <limits>
#include <optional>

#include "core/graph/graph.h"
#include "core/ops/expression.h"

namespace skiff {

// A function of one number v, in one of the forms that a kernel's epilogue computes in registers.
struct Ramp {
  enum class Form {
    kConstant,  // offset
    kAffine,    // slope * v + offset
    kClamped,   // clamp(slope * v + offset, low, high)
    kGated,     // v * clamp(slope * v + offset, low, high) + shift
  };

  static Ramp Constant(double value) {
    return {.form = Form::kConstant, .slope = 0, .offset = value, .at_nan = value};
  }
  bool IsIdentity() const { return form == Form::kAffine && slope == 1 && offset == 0; }

  // To and from the `ramp` attribute of an op with an epilogue, which lists the numbers below in
  // order. Only a gated ramp has its shift there, and the identity has nothing.
  Floats ToAttribute() const;
  static Ramp FromAttribute(const Floats& attribute);

  Form form = Form::kAffine;
  double slope = 1;
  double offset = 0;
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  // The result when v is NaN. `max(v, 0)` passes NaN on, but `max(0, v)` gives zero.
  double at_nan = std::numeric_limits<double>::quiet_NaN();
  double shift = 0;
};

// What `formula`, the parsed body of an element-wise node, computes from `inputs`, if that is a
// Ramp. The node has no tensor attributes.
std::optional<Ramp> AsRamp(const Node& node, const Expression& formula,
                           absl::Span<const Ramp> inputs);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_RAMP_H_
