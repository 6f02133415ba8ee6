#ifndef SKIFF_CORE_GRAPH_REWRITER_H_
#define SKIFF_CORE_GRAPH_REWRITER_H_

#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/graph/graph.h"

namespace skiff {

// Rebuilds a graph node by node. Whatever is emitted is lowered on the way in: composites are
// inlined and constants folded, so that only ops with kernels, and views, remain.
class Rewriter {
 public:
  // Emits what replaces `node`, whose inputs are already values of the new graph.
  using Rule = absl::FunctionRef<absl::StatusOr<Results>(Rewriter& rewriter, const Node& node)>;

  // Applies `rule` to each node in turn, and then drops whatever no output needs. Control flow is
  // kept, and the rule does not see inside it.
  static absl::Status Apply(Graph& graph, Rule rule, bool lower_bodies = false);

  const Graph& graph() const { return graph_; }
  // The emitted node that writes `id`, or null. Valid until the next node is emitted.
  const Node* Producer(ValueId id) const;

  // `counts` is as for MakeNode. The new nodes stand for the node that is being replaced.
  absl::StatusOr<Results> Emit(const OpSpec& op, Arguments arguments, IntList counts = {});
  // Emits the op of `node` with other arguments.
  absl::StatusOr<Results> EmitLike(const Node& node, Arguments arguments);
  // Makes the nodes that are emitted next stand for another one.
  void StandFor(Origin origin) { origin_ = std::move(origin); }
  // Sets their Origin::reordered_inputs.
  void TakeReordered(uint32_t inputs) { origin_.reordered_inputs = inputs; }
  // Emits a node that is already lowered, as it is.
  Results Keep(Node node);

 private:
  explicit Rewriter(Graph& graph) : graph_(graph) {}

  absl::Status RunChecks(const Node& node);
  absl::StatusOr<Results> Inline(const Node& node);
  absl::Status ForgetWhatIsNotRead(Node& node);

  Graph& graph_;
  Origin origin_;
  // By ValueId.
  std::vector<int> producers_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_REWRITER_H_
