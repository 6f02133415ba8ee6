// What an Operator does to a scope. Everything here is thread-safe, and throws.
#ifndef SKIFF_CORE_API_SCOPE_OP_H_
#define SKIFF_CORE_API_SCOPE_OP_H_

#include <memory>
#include <vector>

#include "core/formats/paddle/described_op.h"
#include "skiff/model.h"
#include "skiff/scope.h"

namespace skiff {

class ScopeOp {
 public:
  virtual ~ScopeOp() = default;

  virtual std::vector<TensorInfo> InferShapes(const Scope& scope) const = 0;
  // Returns a value for each variable that the op writes, in line.
  virtual std::vector<Variable> Run(const Scope& scope, Place place) const = 0;
};

// Runs an op as a model of one node. `described` outlives the result, here and below.
std::unique_ptr<const ScopeOp> MakeCompiledOp(const DescribedOp& described);

// Null unless the op is save_combine or load_combine. Those take variables as they are: with
// vocabularies among them, and with dtypes and LoD that no graph could know in advance.
std::unique_ptr<const ScopeOp> MakeCombineOp(const DescribedOp& described);

// These name the op if the scope has no such variable.
Variable InputVariable(const DescribedOp& described, const Scope& scope, const std::string& name);
Tensor InputTensor(const DescribedOp& described, const Scope& scope, const std::string& name);

TensorInfo InfoOf(std::string name, const TensorView& tensor, int lod_level);

}  // namespace skiff

#endif  // SKIFF_CORE_API_SCOPE_OP_H_
