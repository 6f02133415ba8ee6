// The one checker that reads every op's attribute table.
#ifndef SKIFF_CORE_OPS_ATTRIBUTE_CHECKER_H_
#define SKIFF_CORE_OPS_ATTRIBUTE_CHECKER_H_

#include "absl/status/statusor.h"
#include "core/ops/op_spec.h"
#include "core/tensor/tensor_view.h"

namespace skiff {

// Returns `value` in the form that the attribute's kind has in kernels, or the default if `value`
// is none. Whatever converts without loss is accepted: 1.0 for an int, a number for a list of one.
// Tensors pass unchanged where the attribute allows them. An error names the attribute, what it
// takes and what it was given.
absl::StatusOr<Argument> CheckAttribute(const AttrSpec& attr, const Argument& value);

// The checked value of an attribute that arrived in `tensors`: their elements, in order.
absl::StatusOr<Argument> ReadAttribute(const AttrSpec& attr, TensorList tensors);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_ATTRIBUTE_CHECKER_H_
