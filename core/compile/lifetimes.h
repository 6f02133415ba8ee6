#ifndef SKIFF_CORE_COMPILE_LIFETIMES_H_
#define SKIFF_CORE_COMPILE_LIFETIMES_H_

#include <vector>

#include "core/graph/graph.h"

namespace skiff {

// What can be decided about memory without shapes. The arena decides the rest as a plan runs.
struct Lifetimes {
  struct AtNode {
    // Values that nothing reads after this node.
    ValueList dying;
    // Dying inputs whose memory the node's kernel may take for its output.
    ValueList overwritable;
  };

  Lifetimes() = default;
  // The results of a branch's or a loop's body stay in the arena. Values that are `kept` are
  // treated as results.
  Lifetimes(const Graph& graph, bool is_body, const ValueList& kept = {});

  // By the position of the node.
  std::vector<AtNode> at;
  // For each value: whether its memory leaves with the results, and so cannot be in the arena.
  std::vector<bool> escapes;
};

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_LIFETIMES_H_
