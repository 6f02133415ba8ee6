#ifndef SKIFF_CORE_GRAPH_MAKE_NODE_H_
#define SKIFF_CORE_GRAPH_MAKE_NODE_H_

#include "absl/status/statusor.h"
#include "core/graph/graph.h"

namespace skiff {

// Whether it is a number, or a list of some.
bool HoldsNumbers(const Argument& argument);

// Checks `arguments` against the op's schema, and adds a value to `graph` for each result, with
// its dtype and, where it follows, its rank. The node itself is not added.
//
// An argument that is none takes its default. An attribute given as constant tensors becomes their
// value, and an input given as numbers becomes a constant. `counts` has the number of tensors in
// each output, if the caller knows it, or else kAbsent.
absl::StatusOr<Node> MakeNode(Graph& graph, const OpSpec& op, Arguments arguments,
                              IntList counts = {});

// Makes a node and appends it.
absl::StatusOr<Results> AppendNode(Graph& graph, const OpSpec& op, Arguments arguments,
                                   const Origin& origin, IntList counts = {});

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_MAKE_NODE_H_
