#include "core/api/scope_op.h"

#include <utility>

#include "core/api/errors.h"
#include "core/base/text.h"

namespace skiff {

Variable InputVariable(const DescribedOp& described, const Scope& scope, const std::string& name) {
  if (std::optional<Variable> variable = scope.Find(name)) return *std::move(variable);
  Throw(NotFound(described.type(), ": the scope has no variable ", Quoted(name)));
}

Tensor InputTensor(const DescribedOp& described, const Scope& scope, const std::string& name) {
  const Variable variable = InputVariable(described, scope, name);
  if (const auto* tensor = std::get_if<Tensor>(&variable)) return *tensor;
  Throw(InvalidArgument(described.type(), ": variable ", Quoted(name), " is not a tensor"));
}

TensorInfo InfoOf(std::string name, const TensorView& tensor, int lod_level) {
  return {std::move(name), tensor.dtype(), Ints(tensor.shape().begin(), tensor.shape().end()),
          /*has_rank=*/true, lod_level};
}

}  // namespace skiff
