#ifndef SKIFF_CORE_COMPILE_OPTIMISE_H_
#define SKIFF_CORE_COMPILE_OPTIMISE_H_

#include "absl/status/status.h"
#include "core/graph/graph.h"

namespace skiff {

// Readies a graph to run. Without `optimize` it is only lowered.
absl::Status RunPasses(Graph& graph, bool optimize);

// Inlines composites and folds constants. The other passes need a lowered graph.
absl::Status Lower(Graph& graph);

// Drops element-wise ops that change nothing, such as the `scale` by one that ends many exports.
absl::Status RemoveIdentities(Graph& graph);

// Convolutions run in channels-last, between two transposes. This carries that layout through the
// ops that follow, until it meets the next convolution and the transposes cancel.
absl::Status KeepChannelsLast(Graph& graph);

// Folds element-wise ops into the epilogue of the op before them: per-channel scales and shifts,
// then a residual, then an activation.
absl::Status FuseEpilogues(Graph& graph);

// The mean of a pointwise convolution is the convolution of the mean. Where a
// squeeze-and-excitation block follows one that adds channels, the wide image then need not be
// stored for its mean.
absl::Status AverageBeforeWidening(Graph& graph);

// Lets convolutions with constant filters use Winograd's algorithm, which rounds differently and
// spreads an infinity or a NaN over a whole tile.
void AllowWinograd(Graph& graph);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_OPTIMISE_H_
