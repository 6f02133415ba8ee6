#ifndef SKIFF_CORE_GRAPH_INLINE_NODES_H_
#define SKIFF_CORE_GRAPH_INLINE_NODES_H_

#include "core/graph/graph_environment.h"

namespace skiff {

// Evaluates a schema's `nodes` on the arguments of `node`, and returns what they give for its
// outputs. Each op that they call goes to `emit`.
absl::StatusOr<Results> InlineNodes(Graph& graph, const Node& node, NameList nodes, OpEmitter emit);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_INLINE_NODES_H_
