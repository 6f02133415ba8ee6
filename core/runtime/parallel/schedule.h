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
  // What it reads from outside, and what it writes that is read outside.
  ValueList imports;
  ValueList exports;
  // It starts once so many strands that list it as a successor have ended.
  int predecessors = 0;
  std::vector<int> successors;
  // No two strands that do can run at once.
  bool uses_arrays = false;
};

// A program cut into strands, for the parallel engine.
struct Schedule {
  // Nothing, if the program has no independent nodes, or has side effects.
  static std::optional<Schedule> Of(const Program& program);

  // In the order of their first nodes.
  std::vector<Strand> strands;
  // For each value, how many strands import it, and one more if it is a result.
  std::vector<int> readers;
  // Exports escape under this plan, and neither they nor imports die.
  MemoryPlan plan;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_PARALLEL_SCHEDULE_H_
