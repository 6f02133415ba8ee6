#ifndef SKIFF_CORE_RUNTIME_PARALLEL_SCHEDULE_H_
#define SKIFF_CORE_RUNTIME_PARALLEL_SCHEDULE_H_

#include <optional>
#include <vector>

#include "core/compile/plan.h"

namespace skiff {

// Nodes that one thread runs in order. Only the first waits for other strands, and only the last is
// waited for.
struct Strand {
  std::vector<int> positions;
  // The values that the strand reads from outside, and those that it writes for others to read.
  ValueList imports;
  ValueList exports;
  // The number of strands that must end before this one starts, and those that wait for it.
  int predecessors = 0;
  std::vector<int> successors;
  // True if it has ops on tensor arrays. No two such strands can run at once.
  bool uses_arrays = false;
};

// A plan cut into strands, for the parallel engine.
struct Schedule {
  // Nothing, if the plan has no independent nodes, or has side effects.
  static std::optional<Schedule> Of(const Plan& plan);

  // In the order of their first nodes.
  std::vector<Strand> strands;
  // For each value, how many strands import it, and one more if it is a result.
  std::vector<int> readers;
  // Under these, exports escape, and neither they nor imports die.
  Lifetimes lifetimes;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_PARALLEL_SCHEDULE_H_
