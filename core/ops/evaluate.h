// Evaluates the expressions that run while a model loads.
#ifndef SKIFF_CORE_OPS_EVALUATE_H_
#define SKIFF_CORE_OPS_EVALUATE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ops/expression.h"

namespace skiff {

struct CallOperand {
  // Empty if the operand is given by position.
  std::string_view keyword;
  Argument value;
};

// Gives names and calls their meaning. In this base class they have none.
class Environment {
 public:
  virtual ~Environment() = default;

  virtual absl::StatusOr<Argument> Lookup(std::string_view name);
  virtual absl::StatusOr<Argument> Call(std::string_view function,
                                        std::vector<CallOperand> operands);
  // Joins numbers and tensors into a list of tensors.
  virtual absl::StatusOr<Argument> TensorList(std::vector<Argument> members);
};

absl::StatusOr<Argument> Evaluate(const Expression& expression, Environment& environment);
// `text` is from a schema.
absl::StatusOr<Argument> Evaluate(std::string_view text, Environment& environment);

// Evaluates an expression that has no names and no calls.
absl::StatusOr<Argument> EvaluateConstant(std::string_view text);

// The language's `==`: numbers compare by value, as do strings, enumerators and dtypes by name.
bool AreEqual(const Argument& a, const Argument& b);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_EVALUATE_H_
