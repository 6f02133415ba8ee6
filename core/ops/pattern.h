// The `match` of a rewrite, parsed. docs/schema.md describes the language.
#ifndef SKIFF_CORE_OPS_PATTERN_H_
#define SKIFF_CORE_OPS_PATTERN_H_

#include <string_view>
#include <vector>

#include "core/ops/expression.h"

namespace skiff {

// The keyword that stands for all the arguments that a call in a rewrite does not list.
inline constexpr std::string_view kOtherArguments = "others";

// One expression for the whole of a match, with each named part in the place of its name. Its
// operators are `||`, between alternatives, and those within constants.
absl::StatusOr<Expression> ParsePattern(absl::Span<const std::string_view> match);

// Whether a pattern has no names and no calls, and so stands for one value.
bool IsConstantPattern(const Expression& pattern);

// The pattern with each choice among its alternatives.
std::vector<Expression> AlternativesOf(const Expression& pattern);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_PATTERN_H_
