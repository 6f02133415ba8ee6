#ifndef SKIFF_CORE_GRAPH_REWRITER_H_
#define SKIFF_CORE_GRAPH_REWRITER_H_

#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/graph/graph.h"

namespace skiff {

// Rebuilds a graph node by node.
class Rewriter {
 public:
  // Emits what replaces `node`, whose inputs are already values of the new graph.
  using Rule = absl::FunctionRef<absl::StatusOr<Results>(const Node& node)>;

  explicit Rewriter(Graph& graph) : graph_(graph) {}
  virtual ~Rewriter() = default;

  // Applies `rule` to each node in turn, and then drops whatever no output needs. The rule sees
  // neither control flow nor its bodies.
  absl::Status Apply(Rule rule);

  Graph& graph() const { return graph_; }
  // The emitted node that writes `id`, or null. Valid until the next node is emitted.
  const Node* Producer(ValueId id) const;

  // `counts` is as for MakeNode. The new node stands for the node that is being replaced.
  absl::StatusOr<Results> Emit(const OpSpec& op, Arguments arguments, IntList counts = {});
  // Emits the op of `node` with other arguments.
  absl::StatusOr<Results> EmitLike(const Node& node, Arguments arguments);
  // Emits a node as it is.
  Results Keep(Node node);

  // What the nodes that are emitted next stand for.
  Origin& origin() { return origin_; }

 protected:
  // Takes each node that Emit has made, and gives what its results are in the new graph.
  virtual absl::StatusOr<Results> Accept(Node node) { return Keep(std::move(node)); }
  // Sees each branch, loop and call before it is kept.
  virtual absl::Status VisitControlFlow(Node& /*node*/) { return absl::OkStatus(); }

 private:
  Graph& graph_;
  Origin origin_;
  // The position of the node that writes each value.
  std::vector<int> producers_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_REWRITER_H_
