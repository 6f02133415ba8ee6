#include "core/graph/backward.h"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/graph/inline_nodes.h"
#include "core/graph/splice.h"
#include "core/ops/derivative.h"
#include "generated/args/creation.h"
#include "generated/args/math.h"
#include "generated/args/reduction.h"
#include "generated/args/shape.h"

namespace skiff {
namespace {

class Differentiator {
 public:
  Differentiator(Graph& graph, const ValueList& wanted, const ValueList& stopped)
      : graph_(graph),
        stopped_(stopped.begin(), stopped.end()),
        varying_(wanted.begin(), wanted.end()) {}

  absl::StatusOr<ValueList> Differentiate(ValueId loss, const ValueList& wanted) {
    const size_t end = graph_.nodes.size();
    MarkWhatVaries(0);
    origin_ = {"the gradient of the loss"};
    SKIFF_ASSIGN_OR_RETURN(const ValueId seed, Filled(loss, 1));
    SKIFF_RETURN_IF_ERROR(Accumulate(loss, seed));
    SKIFF_RETURN_IF_ERROR(WalkBack(0, end));
    if (!lacking_.empty()) {
      return Unimplemented("the gradient would pass through ", Counted(std::ssize(lacking_), "op"),
                           " without one: ", absl::StrJoin(lacking_, "; "));
    }
    return GradientsOf(wanted);
  }

 private:
  bool Varies(ValueId id) const { return varying_.contains(id); }

  // The tensors whose elements a node reads and that vary, by their position in its arguments.
  std::map<size_t, ValueList> VaryingArguments(const Node& node) const {
    std::map<size_t, ValueList> found;
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      const auto* ids = std::get_if<ValueList>(&node.arguments[i]);
      const Use use = i < node.op->inputs.size() ? node.op->inputs[i].use : Use::kValues;
      if (ids == nullptr || use == Use::kShape || use == Use::kRank) continue;
      for (const ValueId id : *ids) {
        if (Varies(id)) found[i].push_back(id);
      }
    }
    return found;
  }

  void MarkWhatVaries(size_t first_node) {
    for (const Node& node : absl::MakeConstSpan(graph_.nodes).subspan(first_node)) {
      if (VaryingArguments(node).empty()) continue;
      for (const ValueId id : std::views::join(node.outputs)) {
        if (IsFloat(graph_.values[id].dtype) && !stopped_.contains(id)) varying_.insert(id);
      }
    }
  }

  absl::Status WalkBack(size_t begin, size_t end) {
    const auto has_gradient = [&](ValueId id) { return gradients_.contains(id); };
    while (end-- > begin) {
      if (std::ranges::none_of(std::views::join(graph_.nodes[end].outputs), has_gradient)) continue;
      const Node node = graph_.nodes[end];  // Appending moves the nodes.
      origin_ = {"the gradient of " + node.origin.label, node.origin.location};
      const absl::Status status = PassBack(node);
      if (!status.ok()) return WithContext(status, "the gradient of " + node.origin.ToString());
    }
    return absl::OkStatus();
  }

  absl::Status PassBack(const Node& node) {
    const OpSpec& op = *node.op;
    if (&op == &kCallOp || (!op.nodes.empty() && op.gradient.empty())) {
      return PassThroughParts(node);
    }
    std::map<size_t, ValueList> varying = VaryingArguments(node);
    if (!op.gradient.empty()) {
      SKIFF_RETURN_IF_ERROR(PassAsDeclared(node, varying));
    } else if (op.body == Body::kElementwise) {
      SKIFF_RETURN_IF_ERROR(PassByFormula(node, varying));
    } else if (op.view_of != kAbsent && varying.erase(op.view_of) > 0) {
      const ValueId input = node.input(op.view_of)[0];
      SKIFF_ASSIGN_OR_RETURN(const ValueId gradient,
                             Emit(kReshapeLikeOp, {gradients_[node.output()], input}));
      SKIFF_RETURN_IF_ERROR(Accumulate(input, gradient));
    }
    return NoteLacking(node, varying);
  }

  // The walk goes on with zeros, so as to find any other such op.
  absl::Status NoteLacking(const Node& node, const std::map<size_t, ValueList>& left) {
    const OpSpec& op = *node.op;
    for (const auto& [position, ids] : left) {
      std::string text(op.name);
      if (!op.gradient.empty() || op.body == Body::kElementwise) {
        const size_t inputs = op.inputs.size();
        absl::StrAppend(
            &text, ", by '",
            position < inputs ? op.inputs[position].name : op.attrs[position - inputs].name, "'");
      }
      if (node.origin.label != op.name) absl::StrAppend(&text, ", in ", node.origin.label);
      lacking_.insert(std::move(text));
      SKIFF_RETURN_IF_ERROR(GradientsOf(ids).status());
    }
    return absl::OkStatus();
  }

  // The parts are computed again, since their inner values are not in the graph.
  absl::Status PassThroughParts(const Node& node) {
    const size_t begin = graph_.nodes.size();
    SKIFF_ASSIGN_OR_RETURN(const Results results, AppendParts(node));
    const size_t end = graph_.nodes.size();
    MarkWhatVaries(begin);
    for (size_t i = 0; i < results.size(); ++i) {
      for (size_t j = 0; j < results[i].size(); ++j) {
        const auto found = gradients_.find(node.outputs[i][j]);
        if (found != gradients_.end())
          SKIFF_RETURN_IF_ERROR(Accumulate(results[i][j], found->second));
      }
    }
    return WalkBack(begin, end);
  }

  absl::StatusOr<Results> AppendParts(const Node& node) {
    if (node.op != &kCallOp)
      return InlineNodes(graph_, node, node.op->nodes, Appender(node.origin));
    if (node.callee_source == nullptr) {
      return InvalidArgument("the model that it calls was loaded without keep_source");
    }
    SKIFF_ASSIGN_OR_RETURN(Graph callee, node.callee_source());
    SKIFF_ASSIGN_OR_RETURN(ValueList results, Splice(graph_, std::move(callee), node.input(0)));
    return Results{std::move(results)};
  }

  // This and the next take out of `varying` the inputs that they have served.
  absl::Status PassAsDeclared(const Node& node, std::map<size_t, ValueList>& varying) {
    const OpSpec& op = *node.op;
    std::deque<std::string> names;
    GraphEnvironment scope(graph_, Appender(origin_));
    scope.DefineArguments(op, node.arguments);
    for (size_t i = 0; i < op.outputs.size(); ++i) {
      SKIFF_ASSIGN_OR_RETURN(ValueList gradients, GradientsOf(node.outputs[i]));
      scope.Define(op.outputs[i].name, node.outputs[i]);
      scope.Define(names.emplace_back(GradientName(op.outputs[i].name)), std::move(gradients));
    }
    SKIFF_RETURN_IF_ERROR(RunNodes(op.gradient, scope));

    for (size_t i = 0; i < op.inputs.size(); ++i) {
      const std::string name = GradientName(op.inputs[i].name);
      const absl::StatusOr<Argument> given = scope.Lookup(name);
      if (!given.ok() || varying.erase(i) == 0 || IsNone(*given)) continue;
      const auto* ids = std::get_if<ValueList>(&*given);
      if (ids == nullptr || !HaveSameDataTypes(graph_, *ids, node.input(i))) {
        return InvalidArgument("'", name, "' is not ", Counted(std::ssize(node.input(i)), "tensor"),
                               " of the dtype of '", op.inputs[i].name, "'");
      }
      for (size_t j = 0; j < ids->size(); ++j) {
        SKIFF_RETURN_IF_ERROR(Accumulate(node.input(i)[j], (*ids)[j]));
      }
    }
    return absl::OkStatus();
  }

  absl::Status PassByFormula(const Node& node, std::map<size_t, ValueList>& varying) {
    const size_t inputs = node.op->inputs.size();
    Arguments arguments = node.arguments;
    arguments.emplace(arguments.begin() + inputs, ValueList{gradients_[node.output()]});
    for (size_t i = 0; i < inputs; ++i) {
      const absl::StatusOr<const OpSpec*> derivative = DerivativeOp(*node.op, i);
      if (!derivative.ok() || varying.erase(i) == 0 || *derivative == nullptr) continue;
      const ValueId input = node.input(i)[0];
      SKIFF_ASSIGN_OR_RETURN(const Results results, Appender(origin_)(**derivative, arguments));
      ValueId gradient = results[0][0];
      if (inputs > 1) {
        SKIFF_ASSIGN_OR_RETURN(gradient, Emit(kReduceAsOp, {gradient, input}));
      }
      SKIFF_RETURN_IF_ERROR(Accumulate(input, gradient));
    }
    return absl::OkStatus();
  }

  absl::Status Accumulate(ValueId id, ValueId gradient) {
    if (!Varies(id) || gradients_.try_emplace(id, gradient).second) return absl::OkStatus();
    SKIFF_ASSIGN_OR_RETURN(gradients_[id], Emit(kAddOp, {gradients_[id], gradient}));
    return absl::OkStatus();
  }

  // Zeros stand for those that nothing has reached.
  absl::StatusOr<ValueList> GradientsOf(const ValueList& ids) {
    ValueList gradients;
    for (const ValueId id : ids) {
      if (!gradients_.contains(id)) {
        SKIFF_ASSIGN_OR_RETURN(gradients_[id], Filled(id, 0));
      }
      gradients.push_back(gradients_[id]);
    }
    return gradients;
  }

  absl::StatusOr<ValueId> Filled(ValueId like, int64_t value) {
    SKIFF_ASSIGN_OR_RETURN(const Results results,
                           Appender(origin_)(kFullLikeOp, {ValueList{like}, value}));
    return results[0][0];
  }

  absl::StatusOr<ValueId> Emit(const OpSpec& op, const ValueList& inputs) {
    Arguments arguments;
    for (const ValueId id : inputs) arguments.emplace_back(ValueList{id});
    SKIFF_ASSIGN_OR_RETURN(const Results results, Appender(origin_)(op, std::move(arguments)));
    return results[0][0];
  }

  OpEmitter Appender(const Origin& origin) {
    return [this, origin](const OpSpec& op, Arguments arguments) {
      return WithContext(AppendRankedNode(graph_, op, std::move(arguments), origin), op.name);
    };
  }

  Graph& graph_;
  const absl::flat_hash_set<ValueId> stopped_;
  // The floats that depend on a wanted value.
  absl::flat_hash_set<ValueId> varying_;
  absl::flat_hash_map<ValueId, ValueId> gradients_;
  std::set<std::string> lacking_;
  // The origin of the nodes that are being added.
  Origin origin_;
};

}  // namespace

absl::StatusOr<ValueList> AppendGradients(Graph& graph, ValueId loss, const ValueList& wanted,
                                          const ValueList& stopped) {
  const DataType dtype = graph.values[loss].dtype;
  if (!IsFloat(dtype)) return InvalidArgument("the loss is ", dtype, ", which has no gradient");
  return Differentiator(graph, wanted, stopped).Differentiate(loss, wanted);
}

}  // namespace skiff
