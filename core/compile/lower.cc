#include "core/compile/lower.h"

#include <algorithm>
#include <utility>

#include "core/compile/fold_constants.h"
#include "core/compile/lower_bodies.h"
#include "core/graph/channel_order.h"
#include "core/graph/inline_nodes.h"

namespace skiff {
namespace {

// An input of which only the rank is read gives way to an empty constant of that rank. The node
// can then be folded, and no longer keeps the input alive.
absl::Status ForgetWhatIsNotRead(Graph& graph, Node& node) {
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (node.op->inputs[i].use != Use::kRank) continue;
    for (ValueId& id : std::get<ValueList>(node.arguments[i])) {
      const Value& value = graph.values[id];
      if (value.rank == kUnknownRank || value.constant) continue;
      SKIFF_ASSIGN_OR_RETURN(DenseTensor empty,
                             DenseTensor::Zeros(value.dtype, Shape(value.rank, 0)));
      id = graph.AddConstant(std::move(empty));
    }
  }
  return absl::OkStatus();
}

class BodyLoweringRewriter : public LoweringRewriter {
 public:
  using LoweringRewriter::LoweringRewriter;

 protected:
  absl::Status VisitControlFlow(Node& node) override {
    return node.bodies.empty() ? absl::OkStatus() : LowerBodies(graph(), node, target());
  }
};

}  // namespace

absl::Status Lower(Graph& graph, const Target& target) {
  BodyLoweringRewriter rewriter(graph, target);
  return rewriter.Apply([&](const Node& node) { return rewriter.EmitLike(node, node.arguments); });
}

absl::StatusOr<Results> LoweringRewriter::Accept(Node node) {
  SKIFF_RETURN_IF_ERROR(RunChecks(graph(), node));
  if (MustInline(node)) return Inline(node);
  SKIFF_RETURN_IF_ERROR(ForgetWhatIsNotRead(graph(), node));
  SKIFF_ASSIGN_OR_RETURN(const bool folded, FoldConstants(graph(), node));
  return folded ? node.outputs : Keep(std::move(node));
}

bool LoweringRewriter::MustInline(const Node& node) const {
  if (node.op->body == Body::kComposite) return true;
  if (node.op->nodes.empty()) return false;
  // Constants are folded part by part, where the size of each result bounds the time that it takes.
  const auto is_constant = [&](ValueId id) { return graph().constant(id) != nullptr; };
  // The host must have the kernel too, since it runs the arithmetic on sizes.
  return std::ranges::all_of(node.Uses(), is_constant) ||
         FindKernel(*target_.backend, graph(), node) == nullptr ||
         FindKernel(HostBackend(), graph(), node) == nullptr;
}

// A composite that has only a channels-last kernel transposes its image, and the result back. What
// lies between those two is reordered.
absl::StatusOr<Results> LoweringRewriter::Inline(const Node& node) {
  const uint32_t outer = origin().reordered_inputs;
  ValueList reordered;
  const auto emit = [&](const OpSpec& op, Arguments arguments) -> absl::StatusOr<Results> {
    const auto* first = op.inputs.empty() ? nullptr : std::get_if<ValueList>(&arguments[0]);
    const bool takes_it =
        first != nullptr && first->size() == 1 && std::ranges::count(reordered, first->front()) > 0;
    const bool gives_it = takes_it ? !IsTranspose(op, arguments, kToChannelsFirst)
                                   : IsTranspose(op, arguments, kToChannelsLast);
    origin().reordered_inputs = outer | (takes_it ? 1 : 0);
    SKIFF_ASSIGN_OR_RETURN(Results results, Emit(op, std::move(arguments)));
    origin().reordered_inputs = outer;
    if (gives_it) reordered.insert(reordered.end(), results[0].begin(), results[0].end());
    return results;
  };
  return InlineNodes(graph(), node, node.op->nodes, emit);
}

}  // namespace skiff
