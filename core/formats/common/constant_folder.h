#ifndef SKIFF_CORE_FORMATS_COMMON_CONSTANT_FOLDER_H_
#define SKIFF_CORE_FORMATS_COMMON_CONSTANT_FOLDER_H_

#include "absl/status/statusor.h"
#include "core/graph/graph.h"

namespace skiff {

// Runs a node that reads only constants, makes its outputs constants, and returns whether it did.
// A format needs this to turn computed sizes into attributes. It has no kernels, so its caller
// lends it the compiler's FoldConstants.
using ConstantFolder = absl::StatusOr<bool> (*)(Graph& graph, const Node& node);

}  // namespace skiff

#endif  // SKIFF_CORE_FORMATS_COMMON_CONSTANT_FOLDER_H_
