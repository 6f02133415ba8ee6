#ifndef SKIFF_CORE_GRAPH_BACKWARD_H_
#define SKIFF_CORE_GRAPH_BACKWARD_H_

#include "absl/status/statusor.h"
#include "core/graph/graph.h"

namespace skiff {

// Appends nodes that compute the gradient of the sum of `loss` by each of `wanted`, and returns
// those. Nothing flows back through a value in `stopped`. The graph is not yet lowered.
//
// kUnimplemented lists every op on the way that has no gradient. After a failure, the graph may
// have nodes that nothing reads.
absl::StatusOr<ValueList> AppendGradients(Graph& graph, ValueId loss, const ValueList& wanted,
                                          const ValueList& stopped);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_BACKWARD_H_
