// What the generated op functions are made of.
#ifndef SKIFF_CORE_API_OP_FUNCTIONS_H_
#define SKIFF_CORE_API_OP_FUNCTIONS_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/ops/op_spec.h"
#include "skiff/call.h"

namespace skiff {

// Throws kNotFound unless users can call an op of that name.
const OpSpec& PublicOp(std::string_view name);

using NamedArgument = std::pair<std::string_view, OpArgument>;

// The arguments in the schema's order, with each tensor turned into a value of some graph.
std::vector<Argument> ArrangeArguments(const OpSpec& op, absl::Span<const NamedArgument> named,
                                       absl::FunctionRef<ValueId(const Tensor&)> value_of);

// Runs or records an op, and returns a list of tensors for each of its outputs.
std::vector<std::vector<Tensor>> Invoke(const OpSpec& op,
                                        absl::Span<const NamedArgument> arguments);
std::vector<std::vector<Tensor>> Invoke(std::string_view name,
                                        std::initializer_list<NamedArgument> arguments);

}  // namespace skiff

#endif  // SKIFF_CORE_API_OP_FUNCTIONS_H_
