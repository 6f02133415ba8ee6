// The nodes of a schema, such as a composite's: "a, b = expression".
#ifndef SKIFF_CORE_GRAPH_INLINE_NODES_H_
#define SKIFF_CORE_GRAPH_INLINE_NODES_H_

#include "core/base/status.h"
#include "core/graph/graph_environment.h"

namespace skiff {

// Fails with the message of the first check that does not hold.
absl::Status RunChecks(absl::Span<const CheckSpec> checks, Environment& scope);
absl::Status RunChecks(Graph& graph, const Node& node);

// Evaluates each node, and defines its targets in `scope`.
absl::Status RunNodes(NameList nodes, GraphEnvironment& scope);

// Runs `nodes` on the arguments of `node`, and returns what they give for its outputs.
absl::StatusOr<Results> InlineNodes(Graph& graph, const Node& node, NameList nodes, OpEmitter emit);

// Gives the outputs of a composite the ranks and shapes that follow from its nodes.
void ProveRanks(Graph& graph, const Node& node);

// AppendNode, and then ProveRanks.
absl::StatusOr<Results> AppendRankedNode(Graph& graph, const OpSpec& op, Arguments arguments,
                                         const Origin& origin, IntList counts = {});

bool HaveSameDataTypes(const Graph& graph, const ValueList& a, const ValueList& b);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_INLINE_NODES_H_
