#include "core/ops/shapes/named_rule.h"

#include <algorithm>
#include <optional>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/ops/expression.h"
#include "core/ops/shapes/rules.h"

namespace skiff {

struct NamedShapeRule::Rule {
  std::string_view name;
  // The kind of each attribute that the rule takes; nullopt stands for an input.
  std::vector<std::optional<AttrKind>> parameters;
  std::string_view usage;
  Function apply;
};

absl::StatusOr<NamedShapeRule> NamedShapeRule::Parse(std::string_view text, const OpSpec& op) {
  using enum AttrKind;
  constexpr std::nullopt_t kInput = std::nullopt;
  const Rule rules[] = {
      {"",
       {kInput},
       "INPUT",
       [](const OpCall& call, const Operands& at) -> absl::StatusOr<Shape> {
         return call.inputs[at[0]][0].shape();
       }},
      {"broadcast",
       {kInput, kInput},
       "broadcast(INPUT, INPUT)",
       [](const OpCall& call, const Operands& at) {
         return shapes::Broadcast(call.inputs[at[0]][0], call.inputs[at[1]][0]);
       }},
      {"same_with_axis",
       {kInput, kInt},
       "same_with_axis(INPUT, INT)",
       [](const OpCall& call, const Operands& at) {
         return shapes::SameWithAxis(call.inputs[at[0]][0], call.attr<int64_t>(at[1]));
       }},
      {"reduced",
       {kInput, kInts, kBool},
       "reduced(INPUT, INTS, BOOLEAN)",
       [](const OpCall& call, const Operands& at) {
         return shapes::Reduced(call.inputs[at[0]][0], call.attr<IntList>(at[1]),
                                call.attr<bool>(at[2]));
       }},
      {"permuted",
       {kInput, kInts},
       "permuted(INPUT, INTS)",
       [](const OpCall& call, const Operands& at) {
         return shapes::Permuted(call.inputs[at[0]][0], call.attr<IntList>(at[1]));
       }},
  };
  const auto position = [&](const Expression& operand, std::optional<AttrKind> kind) {
    if (operand.kind != Expression::Kind::kName) return kAbsent;
    const int index = kind ? IndexOf(op.attrs, operand.name) : IndexOf(op.inputs, operand.name);
    const bool suits =
        index != kAbsent && (kind ? op.attrs[index].kind == kind && !op.attrs[index].nullable()
                                  : !op.inputs[index].optional && !op.inputs[index].list);
    return suits ? index : kAbsent;
  };

  SKIFF_ASSIGN_OR_RETURN(Expression call, ParseExpression(text));
  if (call.kind != Expression::Kind::kCall) call = {.operands = {call}};
  Strings usages;
  for (const Rule& rule : rules) {
    usages.emplace_back(rule.usage);
    if (rule.name != call.name || rule.parameters.size() != call.operands.size()) continue;
    NamedShapeRule parsed;
    parsed.apply_ = rule.apply;
    std::ranges::transform(call.operands, rule.parameters, std::back_inserter(parsed.operands_),
                           position);
    if (std::ranges::count(parsed.operands_, kAbsent) == 0) return parsed;
  }
  return InvalidArgument("expected ", Alternatives(usages),
                         ", each a single value that is always there,");
}

}  // namespace skiff
