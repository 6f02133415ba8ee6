#include "core/compile/ramp.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/ops/evaluate.h"

namespace skiff {
namespace {

using enum RampForm;
using MaybeRamp = std::optional<Ramp>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

MaybeRamp Scaled(Ramp ramp, double factor) {
  if (!std::isfinite(factor) || (factor == 0 && ramp.form > kAffine)) return std::nullopt;
  ramp.slope *= factor;
  ramp.offset *= factor;
  ramp.at_nan *= factor;
  ramp.shift *= factor;
  if (ramp.form > kAffine) {
    ramp.low *= factor;
    ramp.high *= factor;
    if (factor < 0) std::swap(ramp.low, ramp.high);
  }
  return ramp;
}

MaybeRamp Sum(Ramp a, Ramp b) {
  if (a.form == kConstant) std::swap(a, b);
  if (b.form != kConstant || !std::isfinite(b.offset)) return std::nullopt;
  (a.form == kGated ? a.shift : a.offset) += b.offset;
  a.at_nan += b.offset;
  if (a.form == kClamped) {
    a.low += b.offset;
    a.high += b.offset;
  }
  return a;
}

MaybeRamp Product(Ramp a, Ramp b) {
  if (a.form > b.form) std::swap(a, b);
  if (a.form == kConstant) return Scaled(b, a.offset);
  if (a.form != kAffine || a.offset != 0 || b.form != kClamped) return std::nullopt;
  b.form = kGated;
  b.at_nan = a.at_nan;
  return Scaled(b, a.slope);
}

MaybeRamp Clamped(Ramp ramp, const Ramp& low, const Ramp& high) {
  if (low.form != kConstant || high.form != kConstant || !(low.offset <= high.offset) ||
      ramp.form == kGated) {
    return std::nullopt;
  }
  const auto clamp = [&](double value) { return std::clamp(value, low.offset, high.offset); };
  if (ramp.form == kConstant) return Ramp::Constant(clamp(ramp.offset));
  ramp.form = kClamped;
  ramp.low = clamp(ramp.low);
  ramp.high = clamp(ramp.high);
  ramp.at_nan = clamp(ramp.at_nan);
  return ramp;
}

// The formula's `max(a, b)` or `min(a, b)`, which give `a` if either is NaN.
MaybeRamp Extreme(const Ramp& a, const Ramp& b, bool is_max) {
  const auto& [bound, varying] =
      std::minmax(a, b, [](auto& x, auto& y) { return x.form < y.form; });
  const double at_nan = is_max ? std::max(a.at_nan, b.at_nan) : std::min(a.at_nan, b.at_nan);
  if (varying.form == kConstant) return Ramp::Constant(at_nan);
  MaybeRamp ramp = is_max ? Clamped(varying, bound, Ramp::Constant(kInfinity))
                          : Clamped(varying, Ramp::Constant(-kInfinity), bound);
  if (ramp) ramp->at_nan = at_nan;
  return ramp;
}

MaybeRamp Apply(std::string_view function, absl::Span<const Ramp> operands) {
  const Ramp& a = operands.front();
  const Ramp& b = operands.back();
  if (function == "+") return Sum(a, b);
  if (function == "*") return Product(a, b);
  if (function == "/" && b.form == kConstant) return Scaled(a, 1 / b.offset);
  if (function == "max" || function == "min") return Extreme(a, b, function == "max");
  if (function == "clamp") return Clamped(a, operands[1], b);
  if (function != "-") return std::nullopt;
  const MaybeRamp negated = Scaled(b, -1);
  return negated && operands.size() == 2 ? Sum(a, *negated) : negated;
}

class Attributes : public Environment {
 public:
  explicit Attributes(const Node& node) : node_(node) {}

  absl::StatusOr<Argument> Lookup(std::string_view name) override {
    const int index = IndexOf(node_.op->attrs, name);
    const bool is_known =
        index != kAbsent && !std::holds_alternative<ValueList>(node_.attrs()[index]);
    return is_known ? node_.attrs()[index] : Environment::Lookup(name);
  }

 private:
  const Node& node_;
};

}  // namespace

std::optional<Ramp> AsRamp(const Node& node, const Expression& formula,
                           absl::Span<const Ramp> inputs) {
  if (formula.kind == Expression::Kind::kName) {
    if (const int input = IndexOf(node.op->inputs, formula.name); input != kAbsent) {
      return inputs[input];
    }
  }
  if (formula.operands.empty()) {
    const std::optional<Scalar> number = AsNumber(
        formula.kind == Expression::Kind::kName ? node.argument(formula.name) : formula.literal);
    return number ? MaybeRamp(Ramp::Constant(number->real())) : std::nullopt;
  }
  if (formula.name == "?:") {
    Attributes attributes(node);
    const absl::StatusOr<Argument> test = Evaluate(formula.operands[0], attributes);
    if (!test.ok()) return std::nullopt;
    return AsRamp(node, formula.operands[IsTruthy(*test) ? 1 : 2], inputs);
  }
  absl::InlinedVector<Ramp, 3> operands;
  for (const Expression& operand : formula.operands) {
    const MaybeRamp ramp = AsRamp(node, operand, inputs);
    if (!ramp) return std::nullopt;
    operands.push_back(*ramp);
  }
  return Apply(formula.name, operands);
}

}  // namespace skiff
