#include "core/runtime/program.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/graph/bind_kernel.h"
#include "core/graph/call_frame.h"
#include "core/graph/passes.h"

namespace skiff {

absl::StatusOr<Program> Program::Compile(Graph graph, bool optimize) {
  SKIFF_RETURN_IF_ERROR(RunPasses(graph, optimize));
  return BindAll(std::move(graph), /*is_body=*/false);
}

absl::StatusOr<Program> Program::BindAll(Graph lowered, bool is_body) {
  Program program(std::move(lowered), is_body);
  std::vector<int> use_counts = program.graph_.CountUses();
  for (Node& node : program.graph_.nodes) {
    const absl::Status status = program.Bind(node, use_counts);
    if (!status.ok()) return WithContext(status, node.origin.ToString());
  }
  return program;
}

absl::Status Program::Bind(Node& node, std::vector<int>& use_counts) {
  Binding& binding = bindings_.emplace_back();
  for (Graph& body : std::exchange(node.bodies, {})) {
    SKIFF_ASSIGN_OR_RETURN(Program bound, BindAll(std::move(body), /*is_body=*/true));
    binding.bodies.push_back(std::move(bound));
  }
  if (node.op->view_of != kAbsent || node.is_control_flow()) return absl::OkStatus();
  SKIFF_ASSIGN_OR_RETURN(binding.kernel, BindCpuKernel(graph_, node));
  if (!binding.kernel.packs() || node.HasTensorAttrs()) return absl::OkStatus();

  ValueList weights;
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    if (!node.op->inputs[i].packed) continue;
    weights.insert(weights.end(), node.input(i).begin(), node.input(i).end());
  }
  if (std::ranges::any_of(weights, [&](ValueId id) { return graph_.constant(id) == nullptr; })) {
    return absl::OkStatus();
  }
  CallFrame frame;
  SKIFF_RETURN_IF_ERROR(frame.Bind(graph_, node, [&](ValueId id) -> TensorView {
    if (const DenseTensor* constant = graph_.constant(id)) return *constant;
    return {graph_.values[id].dtype, {}, nullptr};
  }));
  SKIFF_ASSIGN_OR_RETURN(binding.packed, binding.kernel.Pack(frame.call()));
  if (binding.packed == nullptr) return absl::OkStatus();

  // Free each original as soon as it is packed, so that loading never holds two copies of all.
  for (const ValueId id : weights) {
    if (--use_counts[id] > 0) continue;
    const DenseTensor& original = *graph_.constant(id);
    graph_.values[id].constant = DenseTensor(original.dtype(), original.shape(), nullptr, nullptr);
  }
  return absl::OkStatus();
}

}  // namespace skiff
