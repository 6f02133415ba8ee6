// Finds the shapes of a graph's outputs without computing them. The graph is lowered, and has no
// control flow.
#ifndef SKIFF_CORE_GRAPH_SHAPE_INFERENCE_H_
#define SKIFF_CORE_GRAPH_SHAPE_INFERENCE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/graph/graph.h"

namespace skiff {

// The values, other than constants, whose elements must be known first: those that an op takes its
// shapes from, those that a kernel sizes, and the offsets of ragged outputs.
ValueList ValuesThatDecideShapes(const Graph& graph);

// A view of each output port. It has elements only if it is a constant or among `deciding`, which
// holds those values in order. The elements of `inputs` are not read.
absl::StatusOr<std::vector<TensorView>> InferOutputShapes(const Graph& graph, TensorList inputs,
                                                          TensorList deciding);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_SHAPE_INFERENCE_H_
