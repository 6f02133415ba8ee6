#ifndef SKIFF_CORE_GRAPH_FOOTPRINT_H_
#define SKIFF_CORE_GRAPH_FOOTPRINT_H_

#include "core/graph/graph.h"
#include "skiff/resources.h"

namespace skiff {

// Roughly what a graph takes, with the tables that run it, and without its constants' elements.
inline Resources FootprintOf(const Graph& graph) {
  constexpr int64_t kGraphBytes = 2048;
  constexpr int64_t kNodeBytes = 1024;
  constexpr int64_t kValueBytes = 512;
  return {.bytes = kGraphBytes + std::ssize(graph.nodes) * kNodeBytes +
                   std::ssize(graph.values) * kValueBytes};
}

}  // namespace skiff

#endif  // SKIFF_CORE_GRAPH_FOOTPRINT_H_
