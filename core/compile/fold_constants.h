#ifndef SKIFF_CORE_COMPILE_FOLD_CONSTANTS_H_
#define SKIFF_CORE_COMPILE_FOLD_CONSTANTS_H_

#include "absl/status/statusor.h"
#include "core/graph/graph.h"

namespace skiff {

// Runs `node` now, if all that it reads is known, and makes its outputs constants. Returns
// whether it did. A node whose results would dwarf its inputs is left to the run.
absl::StatusOr<bool> FoldConstants(Graph& graph, const Node& node);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_FOLD_CONSTANTS_H_
