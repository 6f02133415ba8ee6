// Finds the shapes of results without computing them.
#ifndef SKIFF_CORE_GRAPH_SHAPE_INFERENCE_H_
#define SKIFF_CORE_GRAPH_SHAPE_INFERENCE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/graph/graph.h"

namespace skiff {

// Gives the outputs of a node their shapes, if those follow from what is known of its inputs.
void ProveShapes(Graph& graph, const Node& node);

// A constant, or else a view without elements. The value's shape must be known.
TensorView ViewAtLoad(const Graph& graph, ValueId id);

// For the rest, the graph is lowered and has no control flow.
//
// The values, other than constants, whose elements must be known first: those that an op takes its
// shapes from, those that a kernel sizes, and the offsets of ragged outputs.
ValueList ValuesThatDecideShapes(const Graph& graph);

// A view of each output port. It has elements only if it is a constant or among `deciding`, which
// holds those values in order. The elements of `inputs` are not read.
absl::StatusOr<std::vector<TensorView>> InferOutputShapes(const Graph& graph, TensorList inputs,
                                                          TensorList deciding);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_SHAPE_INFERENCE_H_
