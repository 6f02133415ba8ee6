#ifndef SKIFF_CORE_RUNTIME_PROGRAM_H_
#define SKIFF_CORE_RUNTIME_PROGRAM_H_

#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/graph/graph.h"
#include "core/kernels/cpu/kernel_registry.h"
#include "core/runtime/memory_plan.h"
#include "core/runtime/placement.h"

namespace skiff {

class Gpu;

// A graph that is ready to run: lowered, its kernels bound and its weights packed. Immutable.
class Program {
 public:
  // What one node runs. Views and control flow have no kernel.
  struct Binding {
    CpuKernel kernel;
    std::unique_ptr<const PackedWeights> packed;
    // If set, the node runs on the GPU instead.
    const CudaKernelEntry* cuda_kernel = nullptr;
    std::vector<std::unique_ptr<const Program>> bodies;
  };

  // `gpu` is null for the CPU.
  static absl::StatusOr<Program> Compile(Graph graph, bool optimize, Gpu* gpu);

  const Graph& graph() const { return graph_; }
  const MemoryPlan& plan() const { return plan_; }
  const Binding& binding(size_t node) const { return bindings_[node]; }
  // For a constant whose elements a node on the GPU reads.
  const void* constant_on_gpu(ValueId id) const { return constants_on_gpu_.at(id).bytes(); }

 private:
  Program(Graph graph, bool is_body) : graph_(std::move(graph)), plan_(graph_, is_body) {}

  static absl::StatusOr<Program> BindAll(Graph lowered, bool is_body, Gpu* gpu,
                                         const std::vector<bool>& data_inputs);
  absl::Status Bind(Node& node, Gpu* gpu, Placement& placement, std::vector<int>& use_counts);
  absl::Status Pack(const Node& node, Binding& binding, std::vector<int>& use_counts);
  absl::Status UploadConstants(const Node& node, Gpu& gpu, std::vector<int>& use_counts);
  void ForgetOneUse(ValueId constant, std::vector<int>& use_counts);

  Graph graph_;
  MemoryPlan plan_;
  std::vector<Binding> bindings_;
  absl::flat_hash_map<ValueId, DenseTensor> constants_on_gpu_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_RUNTIME_PROGRAM_H_
