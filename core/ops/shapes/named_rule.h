#ifndef SKIFF_CORE_OPS_SHAPES_NAMED_RULE_H_
#define SKIFF_CORE_OPS_SHAPES_NAMED_RULE_H_

#include <string_view>
#include <vector>

#include "core/ops/op_call.h"

namespace skiff {

// An output's `shape`, as its schema gives it: an input, or a call of one of rules.h.
class NamedShapeRule {
 public:
  // Checks that there is such a rule, and that it is given what it takes.
  static absl::StatusOr<NamedShapeRule> Parse(std::string_view text, const OpSpec& op);

  absl::StatusOr<Shape> Apply(const OpCall& call) const { return apply_(call, operands_); }

 private:
  // The position of each operand among the op's inputs, or among its attributes.
  using Operands = std::vector<int>;
  using Function = absl::StatusOr<Shape> (*)(const OpCall& call, const Operands& operands);
  struct Rule;

  Function apply_ = nullptr;
  Operands operands_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_NAMED_RULE_H_
