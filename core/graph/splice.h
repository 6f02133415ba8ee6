#ifndef SKIFF_CORE_GRAPH_SPLICE_H_
#define SKIFF_CORE_GRAPH_SPLICE_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "core/graph/graph.h"

namespace skiff {

// Appends the nodes of `part` to `graph`, and returns its outputs there. `arguments` take the place
// of its inputs, and `weights` that of its constants of those names. Neither graph is lowered.
absl::StatusOr<ValueList> Splice(Graph& graph, Graph part, const ValueList& arguments,
                                 const std::map<std::string, ValueId>& weights = {});

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_SPLICE_H_
