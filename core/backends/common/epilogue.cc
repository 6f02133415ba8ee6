#include "core/backends/common/epilogue.h"

#include <cmath>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

absl::StatusOr<Ramp> DecodeRamp(FloatList numbers) {
  if (numbers.empty()) return Ramp();
  if (numbers.size() != 5 && numbers.size() != 6) {
    return InvalidArgument("a ramp has 5 or 6 numbers, not ", numbers.size());
  }
  Ramp ramp{RampForm::kClamped, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
  if (numbers.size() == 6) {
    ramp.form = RampForm::kGated;
    ramp.shift = numbers[5];
  } else if (ramp.low == Ramp().low && ramp.high == Ramp().high && std::isnan(ramp.at_nan)) {
    ramp.form = RampForm::kAffine;
  }
  return ramp;
}

Floats EncodeRamp(const Ramp& ramp) {
  if (ramp.IsIdentity()) return {};
  Floats numbers = {ramp.slope, ramp.offset, ramp.low, ramp.high, ramp.at_nan};
  if (ramp.form == RampForm::kGated) numbers.push_back(ramp.shift);
  return numbers;
}

}  // namespace

absl::StatusOr<Epilogue> Epilogue::Decode(FloatList ramp, std::string_view tail,
                                          FloatList tail_attrs) {
  Epilogue epilogue;
  SKIFF_ASSIGN_OR_RETURN(epilogue.ramp, DecodeRamp(ramp));
  if (tail.empty()) return epilogue;
  const OpSpec* op = FindBuiltInOp(tail);
  if (op == nullptr || !CanEndWith(*op) || op->attrs.size() != tail_attrs.size()) {
    return InvalidArgument(Quoted(tail), " cannot end an epilogue");
  }
  epilogue.tail = op;
  epilogue.tail_attrs.assign(tail_attrs.begin(), tail_attrs.end());
  return epilogue;
}

Epilogue::Attributes Epilogue::Encode() const {
  return {EncodeRamp(ramp), std::string(tail != nullptr ? tail->name : ""), tail_attrs};
}

bool Epilogue::CanEndWith(const OpSpec& op) {
  return op.body == Body::kElementwise && op.inputs.size() == 1 && IsBuiltIn(op);
}

}  // namespace skiff
