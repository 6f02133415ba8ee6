#ifndef SKIFF_CORE_COMPILE_PLAN_H_
#define SKIFF_CORE_COMPILE_PLAN_H_

#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/backends/cpu/kernel_registry.h"
#include "core/base/holding.h"
#include "core/compile/lifetimes.h"
#include "core/compile/place.h"
#include "core/graph/footprint.h"
#include "core/graph/graph.h"

namespace skiff {

class Gpu;

// A graph that is ready to run: lowered, its kernels bound and its weights packed. Immutable.
class Program {
 public:
  // What one node runs. Views and control flow have no kernel.
  struct Binding {
    CpuKernel kernel;
    std::shared_ptr<const PackedWeights> packed;
    // If set, the node runs on the GPU instead.
    const CudaKernelEntry* cuda_kernel = nullptr;
    std::vector<std::unique_ptr<const Program>> bodies;
  };

  // Weights that the graphs share, or derive alike, are packed or uploaded once. `gpu` is null for
  // the CPU.
  static absl::StatusOr<std::vector<std::unique_ptr<const Program>>> CompileAll(
      std::vector<Graph> graphs, bool optimize, Gpu* gpu);

  const Graph& graph() const { return graph_; }
  const MemoryPlan& plan() const { return plan_; }
  const Binding& binding(size_t node) const { return bindings_[node]; }
  // For a constant whose elements a node on the GPU reads.
  const void* constant_on_gpu(ValueId id) const { return constants_on_gpu_.at(id).bytes(); }

 private:
  class Binder;

  Program(Graph graph, bool is_body)
      : graph_(std::move(graph)), plan_(graph_, is_body), bindings_(graph_.nodes.size()) {}

  Graph graph_;
  Holding holding_{FootprintOf(graph_)};
  MemoryPlan plan_;
  std::vector<Binding> bindings_;
  absl::flat_hash_map<ValueId, DenseTensor> constants_on_gpu_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_PLAN_H_
