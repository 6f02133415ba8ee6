#include "core/ops/pattern.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"

namespace skiff {
namespace {

// Returns how often the name stood in `pattern`.
int Substitute(Expression& pattern, const std::string& name, const Expression& part) {
  if (pattern.kind == Expression::Kind::kName && pattern.name == name) {
    pattern.keyword = std::exchange(pattern, part).keyword;
    return 1;
  }
  int count = 0;
  for (Expression& operand : pattern.operands) count += Substitute(operand, name, part);
  return count;
}

// Or a choice of calls.
bool IsCall(const Expression& pattern) {
  return pattern.Is("||", 2) ? std::ranges::all_of(pattern.operands, IsCall)
                             : pattern.kind == Expression::Kind::kCall;
}

}  // namespace

absl::StatusOr<Expression> ParsePattern(absl::Span<const std::string_view> match) {
  if (match.empty()) return InvalidArgument("the rewrite needs a `match`");
  SKIFF_ASSIGN_OR_RETURN(Expression pattern, ParseExpression(match[0]));
  if (!IsCall(pattern)) return InvalidArgument("the first `match` must be a call of an op");
  for (const std::string_view text : match.subspan(1)) {
    SKIFF_ASSIGN_OR_RETURN(const Assignment part, ParseAssignment(text));
    if (part.targets.size() != 1 || Substitute(pattern, part.targets[0], part.value) == 0) {
      return InvalidArgument("no earlier `match` has a part ", Quoted(part.targets[0]));
    }
  }
  return pattern;
}

bool IsConstantPattern(const Expression& pattern) {
  return pattern.kind != Expression::Kind::kName && pattern.kind != Expression::Kind::kCall &&
         !pattern.Is("||", 2) && std::ranges::all_of(pattern.operands, IsConstantPattern);
}

std::vector<Expression> AlternativesOf(const Expression& pattern) {
  std::vector<Expression> all;
  if (pattern.Is("||", 2)) {
    for (const Expression& side : pattern.operands) {
      for (Expression& alternative : AlternativesOf(side)) {
        all.emplace_back(std::move(alternative)).keyword = pattern.keyword;
      }
    }
    return all;
  }
  all = {pattern};
  for (size_t i = 0; i < pattern.operands.size(); ++i) {
    std::vector<Expression> chosen;
    for (const Expression& operand : AlternativesOf(pattern.operands[i])) {
      for (const Expression& whole : all) chosen.emplace_back(whole).operands[i] = operand;
    }
    all = std::move(chosen);
  }
  return all;
}

}  // namespace skiff
