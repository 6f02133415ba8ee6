#ifndef SKIFF_CORE_COMPILE_BIND_KERNEL_H_
#define SKIFF_CORE_COMPILE_BIND_KERNEL_H_

#include "absl/status/statusor.h"
#include "core/backends/cpu/kernel_registry.h"
#include "core/graph/graph.h"

namespace skiff {

// The CPU kernel for a node's op and dtype. The op is neither a composite nor a view.
inline absl::StatusOr<CpuKernel> BindCpuKernel(const Graph& graph, const Node& node) {
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (node.op->inputs[i].type_var == 0 && !node.input(i).empty()) {
      return FindCpuKernel(*node.op, graph.values[node.input(i)[0]].dtype);
    }
  }
  return FindCpuKernel(*node.op, DataType::kFloat32);
}

}  // namespace skiff

#endif  // SKIFF_CORE_COMPILE_BIND_KERNEL_H_
