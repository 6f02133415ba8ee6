#ifndef SKIFF_CORE_OPS_DERIVATIVE_H_
#define SKIFF_CORE_OPS_DERIVATIVE_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"

namespace skiff {

// "x_grad" for "x": what a schema calls the gradient of an operand.
std::string GradientName(std::string_view operand);

// Where the op's gradient comes from, in the words of the op reference.
std::string_view GradientNote(const OpSpec& op);

// The gradient of one input of an element-wise op, as a formula over its inputs, its attributes
// and the gradient of its output. Empty if it is zero everywhere. kUnimplemented if it goes through
// a function with no derivative.
absl::StatusOr<std::string> DeriveFormula(const OpSpec& op, size_t input);

// That formula as an op, which takes the output's gradient after the op's own inputs. Null if it
// is zero. It lives as long as the process, and so must `op`.
absl::StatusOr<const OpSpec*> DerivativeOp(const OpSpec& op, size_t input);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_DERIVATIVE_H_
