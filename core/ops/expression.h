// The syntax of the expressions in schemas. docs/schema.md describes the language.
#ifndef SKIFF_CORE_OPS_EXPRESSION_H_
#define SKIFF_CORE_OPS_EXPRESSION_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/ops/argument.h"

namespace skiff {

struct Expression {
  enum class Kind { kLiteral, kName, kList, kCall, kOperator };

  bool Is(std::string_view symbol, size_t arity) const {
    return kind == Kind::kOperator && name == symbol && operands.size() == arity;
  }

  Kind kind = Kind::kLiteral;
  Argument literal = {};
  // A variable, a function, or an operator: "+", "?:", "[]".
  std::string name = {};
  std::vector<Expression> operands = {};
  // Set on an operand of a call that is written `keyword = value`.
  std::string keyword = {};
};

// A node of a composite: `a, b = value`.
struct Assignment {
  Strings targets;
  Expression value;
};

// Errors give the column at which the text stops making sense.
absl::StatusOr<Expression> ParseExpression(std::string_view text);
absl::StatusOr<Assignment> ParseAssignment(std::string_view text);

// The name of each function that the nodes call, with repeats. A faulty node calls none.
Strings FunctionsCalledBy(absl::Span<const std::string_view> nodes);

// The same as the first two, parsed once and kept for the life of the process: for the texts of
// registered schemas.
absl::StatusOr<const Expression*> SchemaExpression(std::string_view text);
absl::StatusOr<const Assignment*> SchemaAssignment(std::string_view text);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_EXPRESSION_H_
