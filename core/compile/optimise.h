// The stage that makes a lowered graph faster, and its passes.
#ifndef SKIFF_CORE_COMPILE_OPTIMISE_H_
#define SKIFF_CORE_COMPILE_OPTIMISE_H_

#include "absl/status/status.h"
#include "core/compile/target.h"

namespace skiff {

// Runs the passes below in order, between the schemas' LOWERED rewrites and their OPTIMISE ones.
absl::Status Optimise(Graph& graph, const Target& target);

// Drops element-wise ops that change nothing, such as the `scale` by one that ends many exports.
absl::Status RemoveIdentities(Graph& graph);

// Convolutions run in channels-last, between two transposes. This carries that layout through the
// ops that follow, until it meets the next convolution and the transposes cancel.
absl::Status KeepChannelsLast(Graph& graph, const Target& target);

// Tells each layer with constant weights whether its input is quantised, and whether the target's
// precision lets it round its operands. Its kernel then chooses what is quickest.
void ChooseArithmetic(Graph& graph, const Target& target);

// Folds element-wise ops into the epilogue of the op before them: per-channel scales and shifts,
// then a residual, then an activation.
absl::Status FuseEpilogues(Graph& graph);

// Whether the node's formula gives its one input back.
bool IsIdentity(const Graph& graph, const Node& node);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_OPTIMISE_H_
