#ifndef SKIFF_CORE_GRAPH_MATCHER_H_
#define SKIFF_CORE_GRAPH_MATCHER_H_

#include <deque>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "core/graph/rewriter.h"
#include "core/ops/expression.h"

namespace skiff {

// One occurrence of a pattern. Its pointers are valid until the rewriter emits a node.
struct Match {
  // What the pattern's names stand for.
  std::vector<std::pair<std::string_view, Argument>> names;
  // For each name after `others =`, the node that has those arguments.
  std::vector<std::pair<std::string_view, const Node*>> others;
  // The nodes of the graph that it covers, each before those that it reads.
  std::vector<const Node*> nodes;
};

// Finds patterns among the nodes that a rewriter has emitted. A pattern need name only the plainest
// ops: the matcher looks inside composites, and past nodes that change nothing.
class Matcher {
 public:
  using IsIdentity = bool (*)(const Graph& graph, const Node& node);
  using Test = absl::FunctionRef<bool(const Match& match)>;

  Matcher(const Rewriter& rewriter, IsIdentity is_identity)
      : rewriter_(rewriter), is_identity_(is_identity) {}

  // The first match that ends in `last`, which has not been emitted, and passes `accept`.
  // Alternatives are tried from left to right.
  std::optional<Match> Find(const Expression& pattern, const Node& last, Test accept);

 private:
  // Matches the rest of the pattern. Each function below returns whether it and `rest` both
  // matched, and leaves the match as it was if not.
  using Rest = absl::FunctionRef<bool()>;

  bool MatchArgument(const Expression& pattern, const Argument& argument, Rest rest);
  bool MatchName(std::string_view name, const Argument& argument, Rest rest);
  bool MatchResult(const Expression& call, ValueId result, Rest rest);
  bool MatchNode(const Expression& call, const Node& node, ValueId result, Rest rest);
  // `swapped` has the node's two inputs change places.
  bool MatchOperands(const Expression& call, size_t first, const Node& node, bool swapped,
                     Rest rest);

  // Whether a composite calls the op of that name at any depth, or calls none and so passes a value
  // on.
  bool MayGive(const OpSpec& composite, std::string_view op);
  // The value that the nodes of a composite give for its only result, or nothing.
  std::optional<ValueId> Expand(const Node& composite);

  const Rewriter& rewriter_;
  IsIdentity is_identity_;
  Match match_;
  // The nodes within composites, which are in no graph, and the one that writes each value.
  std::deque<Node> inner_nodes_;
  absl::flat_hash_map<ValueId, const Node*> inner_producers_;
  // By the composite's result.
  absl::flat_hash_map<ValueId, std::optional<ValueId>> expansions_;
  absl::flat_hash_map<std::pair<const OpSpec*, std::string_view>, bool> may_give_;
};

// The position in Arguments of operand `index` of a call of `op`; kAbsent for `others`.
int PositionOfOperand(const Expression& call, size_t index, const OpSpec& op);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_MATCHER_H_
