#include "core/graph/matcher.h"

#include <algorithm>
#include <cmath>

#include "core/graph/inline_nodes.h"
#include "core/graph/make_node.h"
#include "core/ops/attribute_checker.h"
#include "core/ops/pattern.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

// An absent input is an empty list in a node, and `none` in a pattern.
bool AreSame(const Argument& a, const Argument& b) {
  const auto* left = std::get_if<ValueList>(&a);
  const auto* right = std::get_if<ValueList>(&b);
  if (left != nullptr && right != nullptr) return *left == *right;
  if (left != nullptr) return left->empty() && IsNone(b);
  return right != nullptr ? AreSame(b, a) : AreEqual(a, b);
}

// Whether each argument of the node that the call leaves out is absent, or has its default.
bool ListsAllThatMatters(const Expression& call, const Node& node) {
  const OpSpec& op = *node.op;
  std::vector<bool> is_listed(node.arguments.size());
  for (size_t i = 0; i < call.operands.size(); ++i) {
    const int position = PositionOfOperand(call, i, op);
    if (position == kAbsent) return true;
    is_listed[position] = true;
  }
  for (size_t i = 0; i < is_listed.size(); ++i) {
    if (is_listed[i]) continue;
    const Argument usual =
        i < op.inputs.size()
            ? Argument()
            : CheckAttribute(op.attrs[i - op.inputs.size()], {}).value_or(Argument());
    if (!AreSame(node.arguments[i], usual)) return false;
  }
  return true;
}

Argument ConstantOf(const Expression& pattern) {
  Environment empty;
  return Evaluate(pattern, empty).value_or(Argument());
}

// Whether the op is the sum or the product of its two inputs.
bool Commutes(const OpSpec& op) {
  if (op.body != Body::kElementwise || op.inputs.size() != 2) return false;
  const absl::StatusOr<const Expression*> formula = SchemaExpression(op.formula);
  const auto is_input = [&](const Expression& operand) {
    return operand.kind == Expression::Kind::kName && IndexOf(op.inputs, operand.name) != kAbsent;
  };
  return formula.ok() && ((*formula)->Is("+", 2) || (*formula)->Is("*", 2)) &&
         std::ranges::all_of((*formula)->operands, is_input) &&
         (*formula)->operands[0].name != (*formula)->operands[1].name;
}

// Whether an input is a float constant that acts just as `number` would: it has that one element,
// up to the digits that exporters write, and adds no axis to the result.
bool ActsAsNumber(const Graph& graph, const Node& node, const Argument& input, double number) {
  const auto& ids = std::get<ValueList>(input);
  const DenseTensor* constant = ids.size() == 1 ? graph.constant(ids[0]) : nullptr;
  if (constant == nullptr || constant->size() != 1 || !IsFloat(constant->dtype())) return false;
  const auto has_as_many_axes = [&](ValueId id) {
    return id != ids[0] && graph.values[id].rank >= constant->rank();
  };
  const double element = constant->at(0).real();
  return (element == number || std::abs(element / number - 1) <= 1e-6) &&
         (constant->rank() == 0 || std::ranges::any_of(node.Uses(), has_as_many_axes));
}

// Has `item` at the end of `list` for `rest`, and leaves it there if that holds.
template <class Item>
bool TryWith(std::vector<Item>& list, std::type_identity_t<Item> item,
             absl::FunctionRef<bool()> rest) {
  list.push_back(std::move(item));
  if (rest()) return true;
  list.pop_back();
  return false;
}

}  // namespace

int PositionOfOperand(const Expression& call, size_t index, const OpSpec& op) {
  const std::string& keyword = call.operands[index].keyword;
  if (keyword == kOtherArguments) return kAbsent;
  return keyword.empty() ? static_cast<int>(index) : ArgumentIndex(op, keyword);
}

std::optional<Match> Matcher::Find(const Expression& pattern, const Node& last, Test accept) {
  if (pattern.Is("||", 2)) {
    std::optional<Match> match = Find(pattern.operands[0], last, accept);
    return match ? std::move(match) : Find(pattern.operands[1], last, accept);
  }
  if (last.op->name != pattern.name && !MayGive(*last.op, pattern.name)) return std::nullopt;
  if (last.outputs.size() != 1 || last.outputs[0].size() != 1) return std::nullopt;
  match_ = {.names = {}, .others = {}, .nodes = {&last}};
  if (!MatchNode(pattern, last, last.output(), [&] { return accept(match_); })) return std::nullopt;
  return std::move(match_);
}

bool Matcher::MatchArgument(const Expression& pattern, const Argument& argument, Rest rest) {
  if (pattern.Is("||", 2)) {
    return MatchArgument(pattern.operands[0], argument, rest) ||
           MatchArgument(pattern.operands[1], argument, rest);
  }
  if (pattern.kind == Expression::Kind::kName) return MatchName(pattern.name, argument, rest);
  if (pattern.kind == Expression::Kind::kCall) {
    const auto* ids = std::get_if<ValueList>(&argument);
    return ids != nullptr && ids->size() == 1 && MatchResult(pattern, ids->front(), rest);
  }
  return AreSame(ConstantOf(pattern), argument) && rest();
}

bool Matcher::MatchName(std::string_view name, const Argument& argument, Rest rest) {
  // A value within a composite is not in the graph, so no replacement could read it.
  const auto* ids = std::get_if<ValueList>(&argument);
  const auto is_inner = [&](ValueId id) { return inner_producers_.contains(id); };
  if (ids != nullptr && std::ranges::any_of(*ids, is_inner)) return false;
  for (const auto& [bound, value] : match_.names) {
    if (bound == name) return AreSame(value, argument) && rest();
  }
  return TryWith(match_.names, {name, argument}, rest);
}

bool Matcher::MatchResult(const Expression& call, ValueId result, Rest rest) {
  if (const auto inner = inner_producers_.find(result); inner != inner_producers_.end()) {
    return MatchNode(call, *inner->second, result, rest);
  }
  const Node* producer = rewriter_.Producer(result);
  return producer != nullptr &&
         TryWith(match_.nodes, producer, [&] { return MatchNode(call, *producer, result, rest); });
}

bool Matcher::MatchNode(const Expression& call, const Node& node, ValueId result, Rest rest) {
  if (node.op->name == call.name && IsBuiltIn(*node.op) && ListsAllThatMatters(call, node) &&
      (MatchOperands(call, 0, node, /*swapped=*/false, rest) ||
       (Commutes(*node.op) && MatchOperands(call, 0, node, /*swapped=*/true, rest)))) {
    return true;
  }
  // Longer runs of nodes that change nothing are not followed, which bounds the stack and the time.
  constexpr size_t kMostNodes = 32;
  if (match_.nodes.size() > kMostNodes) return false;
  if (is_identity_(rewriter_.graph(), node)) return MatchResult(call, node.input(0)[0], rest);
  if (node.outputs.size() != 1 || node.outputs[0] != ValueList{result} ||
      !MayGive(*node.op, call.name)) {
    return false;
  }
  const std::optional<ValueId> inner = Expand(node);
  return inner && MatchResult(call, *inner, rest);
}

bool Matcher::MatchOperands(const Expression& call, size_t first, const Node& node, bool swapped,
                            Rest rest) {
  if (first == call.operands.size()) return rest();
  const auto next = [&] { return MatchOperands(call, first + 1, node, swapped, rest); };
  const Expression& operand = call.operands[first];
  const int position = PositionOfOperand(call, first, *node.op);
  if (position == kAbsent) {
    return !inner_producers_.contains(node.output()) &&
           TryWith(match_.others, {operand.name, &node}, next);
  }
  const bool is_input = position < std::ssize(node.op->inputs);
  const Argument& argument = node.arguments[swapped && is_input ? 1 - position : position];
  const std::optional<Scalar> number =
      is_input && IsConstantPattern(operand) ? AsNumber(ConstantOf(operand)) : std::nullopt;
  return number ? ActsAsNumber(rewriter_.graph(), node, argument, number->real()) && next()
                : MatchArgument(operand, argument, next);
}

bool Matcher::MayGive(const OpSpec& composite, std::string_view op) {
  if (composite.body != Body::kComposite) return false;
  if (const auto known = may_give_.find({&composite, op}); known != may_give_.end())
    return known->second;
  const Strings names = FunctionsCalledBy(composite.nodes);
  const bool may_give = names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
                          const OpSpec* called = FindCallee(composite, name);
                          return name == op || (called != nullptr && MayGive(*called, op));
                        });
  return may_give_[{&composite, op}] = may_give;
}

// A composite that has checks, or whose nodes fail, is left whole: lowering reports its faults.
std::optional<ValueId> Matcher::Expand(const Node& composite) {
  const auto [expansion, is_new] = expansions_.try_emplace(composite.output());
  if (!is_new || !composite.op->checks.empty()) return expansion->second;
  Graph& graph = rewriter_.graph();
  const auto emit = [&](const OpSpec& op, Arguments arguments) -> absl::StatusOr<Results> {
    SKIFF_ASSIGN_OR_RETURN(Node made, MakeNode(graph, op, std::move(arguments)));
    const Node& node = inner_nodes_.emplace_back(std::move(made));
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) inner_producers_[id] = &node;
    }
    return node.outputs;
  };
  const absl::StatusOr<Results> results = InlineNodes(graph, composite, composite.op->nodes, emit);
  if (results.ok()) expansion->second = (*results)[0][0];
  return expansion->second;
}

}  // namespace skiff
