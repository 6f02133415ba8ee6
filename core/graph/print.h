#ifndef SKIFF_CORE_GRAPH_PRINT_H_
#define SKIFF_CORE_GRAPH_PRINT_H_

#include <string>

#include "core/graph/graph.h"

namespace skiff {

// The graph as text, with a line for each node in the language of composites. Attributes that have
// their defaults are left out, and a constant shows only its dtype and shape.
std::string PrintGraph(const Graph& graph);

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_PRINT_H_
