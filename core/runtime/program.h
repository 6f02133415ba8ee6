#ifndef SKIFF_CORE_RUNTIME_PROGRAM_H_
#define SKIFF_CORE_RUNTIME_PROGRAM_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/graph/graph.h"
#include "core/kernels/cpu/kernel_registry.h"
#include "core/runtime/memory_plan.h"

namespace skiff {

// A graph that is ready to run: lowered, its kernels bound and its weights packed. Immutable.
class Program {
 public:
  // What one node runs. Views and control flow have no kernel.
  struct Binding {
    CpuKernel kernel;
    std::unique_ptr<const PackedWeights> packed;
    std::vector<Program> bodies;
  };

  static absl::StatusOr<Program> Compile(Graph graph, bool optimize);

  Program(Program&&) = default;

  const Graph& graph() const { return graph_; }
  const MemoryPlan& plan() const { return plan_; }
  const Binding& binding(size_t node) const { return bindings_[node]; }

 private:
  Program(Graph graph, bool is_body) : graph_(std::move(graph)), plan_(graph_, is_body) {}

  static absl::StatusOr<Program> BindAll(Graph lowered, bool is_body);
  absl::Status Bind(Node& node, std::vector<int>& use_counts);

  Graph graph_;
  MemoryPlan plan_;
  std::vector<Binding> bindings_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_PROGRAM_H_
