#include "core/compile/rewrites.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/compile/optimise.h"
#include "core/graph/inline_nodes.h"
#include "core/graph/matcher.h"
#include "core/ops/pattern.h"
#include "core/ops/registry.h"

namespace skiff {
namespace {

// A quick test that spares most graphs the search. An op with a kernel counts only where the graph
// itself has it; the others may lie within composites.
bool MayOccur(const Expression& pattern, const Graph& graph) {
  const auto may_occur = [&](const Expression& part) { return MayOccur(part, graph); };
  if (pattern.Is("||", 2)) return std::ranges::any_of(pattern.operands, may_occur);
  if (pattern.kind != Expression::Kind::kCall) return true;
  const OpSpec* op = FindBuiltInOp(pattern.name);
  return (op->body != Body::kKernel || std::ranges::count(graph.nodes, op, &Node::op) > 0) &&
         std::ranges::all_of(pattern.operands, may_occur);
}

// What `when` and `replace` see: the names of a match, and `none` for those of the alternatives
// that it did not take.
class MatchEnvironment : public GraphEnvironment {
 public:
  MatchEnvironment(Graph& graph, const Match& match, OpEmitter emit = nullptr)
      : GraphEnvironment(graph, std::move(emit)) {
    for (const auto& [name, value] : match.names) Define(name, value);
    for (const auto& [name, node] : match.others) {
      Define(name, std::ssize(others_));
      others_.push_back(*node);
    }
  }

  absl::StatusOr<Argument> Lookup(std::string_view name) override {
    return GraphEnvironment::Lookup(name).value_or(Argument());
  }

  absl::StatusOr<Argument> Call(std::string_view function,
                                std::vector<CallOperand> operands) override {
    const auto others = std::ranges::find(operands, kOtherArguments, &CallOperand::keyword);
    if (others != operands.end()) {
      const Node& node = others_[std::get<int64_t>(others->value)];
      operands.erase(others);
      AddOthers(node, operands);
    }
    return GraphEnvironment::Call(function, std::move(operands));
  }

 private:
  static void AddOthers(const Node& node, std::vector<CallOperand>& operands) {
    const OpSpec& op = *node.op;
    const size_t by_position = std::ranges::count(operands, "", &CallOperand::keyword);
    for (size_t i = by_position; i < node.arguments.size(); ++i) {
      const std::string_view name =
          i < op.inputs.size() ? op.inputs[i].name : op.attrs[i - op.inputs.size()].name;
      if (std::ranges::count(operands, name, &CallOperand::keyword) == 0) {
        operands.push_back({name, node.arguments[i]});
      }
    }
  }

  std::vector<Node> others_;
};

class RewriteFinder {
 public:
  RewriteFinder(Rewriter& rewriter, std::vector<const Rewrite*> rewrites)
      : rewriter_(rewriter),
        rewrites_(std::move(rewrites)),
        matcher_(rewriter, IsIdentity),
        use_counts_(rewriter.graph().CountUses()) {}

  absl::StatusOr<Results> Visit(const Node& node) {
    for (const Rewrite* rewrite : rewrites_) {
      const RewriteSpec& spec = *rewrite->spec;
      const std::optional<Match> match =
          matcher_.Find(rewrite->pattern, node, [&](const Match& found) {
            return (spec.despite_readers || !HasOtherReaders(found)) && Holds(spec.when, found);
          });
      if (match) return WithContext(Replace(spec.replace, *match), spec.name);
    }
    return rewriter_.Keep(node);
  }

 private:
  static constexpr int kMany = std::numeric_limits<int>::max();

  // Whether a node outside the match reads a result of one of its inner nodes.
  bool HasOtherReaders(const Match& match) const {
    ValueList reads;
    for (const Node* node : match.nodes) std::ranges::copy(node->Uses(), std::back_inserter(reads));
    return std::ranges::any_of(match.nodes | std::views::drop(1), [&](const Node* inner) {
      const ValueId id = inner->output();
      return use_counts_[id] > std::ranges::count(reads, id);
    });
  }

  // A condition that needs what is not known at load does not hold.
  bool Holds(std::string_view condition, const Match& match) const {
    if (condition.empty()) return true;
    MatchEnvironment scope(rewriter_.graph(), match);
    return IsTruthy(Evaluate(condition, scope).value_or(Argument()));
  }

  // A new node stands for the matched node of the same op, or else for all of them.
  absl::StatusOr<Results> Replace(std::string_view replacement, const Match& match) {
    const Node& last = *match.nodes.front();
    absl::flat_hash_map<const OpSpec*, Origin> origins;
    Strings labels;
    for (const Node* node : match.nodes | std::views::reverse) {
      origins[node->op] = node->origin;
      labels.push_back(node->origin.label);
    }
    const Origin whole{absl::StrJoin(labels, "+"), last.origin.location};
    Graph& graph = rewriter_.graph();
    const auto first_new = static_cast<ValueId>(graph.values.size());
    MatchEnvironment scope(graph, match, [&](const OpSpec& op, Arguments arguments) {
      const auto same = origins.find(&op);
      rewriter_.origin() = same != origins.end() ? same->second : whole;
      return rewriter_.Emit(op, std::move(arguments));
    });
    SKIFF_ASSIGN_OR_RETURN(const Argument result, Evaluate(replacement, scope));
    const auto* ids = std::get_if<ValueList>(&result);
    if (ids == nullptr || !HaveSameDataTypes(graph, *ids, last.outputs[0])) {
      return absl::InternalError("the replacement is not one tensor of the match's dtype");
    }
    use_counts_.resize(graph.values.size(), kMany);
    use_counts_[ids->front()] = ids->front() < first_new ? kMany : use_counts_[last.output()];
    return Results{*ids};
  }

  Rewriter& rewriter_;
  std::vector<const Rewrite*> rewrites_;
  Matcher matcher_;
  // By ValueId: at least the number of its readers.
  std::vector<int> use_counts_;
};

}  // namespace

absl::Span<const Rewrite> RewritesOf(RewriteStage stage) {
  static const auto* const by_stage = [] {
    auto* lists = new std::array<std::vector<Rewrite>, 3>();
    for (const OpSpec* op : BuiltInOps()) {
      for (const RewriteSpec& spec : op->rewrites) {
        // opgen has checked the match.
        (*lists)[static_cast<int>(spec.stage)].push_back({&spec, *ParsePattern(spec.match)});
      }
    }
    return lists;
  }();
  return (*by_stage)[static_cast<int>(stage)];
}

absl::Status ApplyRewrites(Rewriter& rewriter, absl::Span<const Rewrite> rewrites) {
  std::vector<const Rewrite*> likely;
  for (const Rewrite& rewrite : rewrites) {
    if (MayOccur(rewrite.pattern, rewriter.graph())) likely.push_back(&rewrite);
  }
  if (likely.empty()) return absl::OkStatus();
  RewriteFinder finder(rewriter, std::move(likely));
  return rewriter.Apply([&](const Node& node) { return finder.Visit(node); });
}

absl::Status Recognise(Graph& graph) {
  for (Node& node : graph.nodes) {
    for (Graph& body : node.bodies) {
      SKIFF_RETURN_IF_ERROR(WithContext(Recognise(body), node.origin.ToString()));
    }
  }
  Rewriter rewriter(graph);
  return ApplyRewrites(rewriter, RewritesOf(RewriteStage::kRecognise));
}

}  // namespace skiff
