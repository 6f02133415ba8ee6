#ifndef SKIFF_CORE_COMPILE_LOWER_BODIES_H_
#define SKIFF_CORE_COMPILE_LOWER_BODIES_H_

#include "absl/status/status.h"
#include "core/compile/target.h"

namespace skiff {

// Lowers the bodies of a branch or a loop in `graph`, with what is known of its arguments: their
// ranks, and constants, which move inside. Then gives the node's results any ranks that follow.
absl::Status LowerBodies(Graph& graph, Node& node, const Target& target);

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_LOWER_BODIES_H_
