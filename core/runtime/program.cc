#include "core/runtime/program.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/device/gpu.h"
#include "core/graph/bind_kernel.h"
#include "core/graph/call_frame.h"
#include "core/graph/passes.h"

namespace skiff {

absl::StatusOr<Program> Program::Compile(Graph graph, bool optimize, Gpu* gpu) {
  SKIFF_RETURN_IF_ERROR(RunPasses(graph, optimize));
  const std::vector<bool> data_inputs(graph.inputs.size(), true);
  return BindAll(std::move(graph), /*is_body=*/false, gpu, data_inputs);
}

absl::StatusOr<Program> Program::BindAll(Graph lowered, bool is_body, Gpu* gpu,
                                         const std::vector<bool>& data_inputs) {
  Program program(std::move(lowered), is_body);
  Placement placement(program.graph_, data_inputs);
  std::vector<int> use_counts = program.graph_.CountUses();
  for (Node& node : program.graph_.nodes) {
    const absl::Status status = program.Bind(node, gpu, placement, use_counts);
    if (!status.ok()) return WithContext(status, node.origin.ToString());
  }
  return program;
}

absl::Status Program::Bind(Node& node, Gpu* gpu, Placement& placement,
                           std::vector<int>& use_counts) {
  Binding& binding = bindings_.emplace_back();
  for (Graph& body : std::exchange(node.bodies, {})) {
    const std::vector<bool> data_inputs =
        placement.DataAmong(node.input(1 + binding.bodies.size()));
    SKIFF_ASSIGN_OR_RETURN(Program bound,
                           BindAll(std::move(body), /*is_body=*/true, gpu, data_inputs));
    binding.bodies.push_back(std::make_unique<const Program>(std::move(bound)));
  }
  if (gpu != nullptr) binding.cuda_kernel = placement.Place(node);
  if (binding.cuda_kernel != nullptr) return UploadConstants(node, *gpu, use_counts);
  if (node.op->view_of != kAbsent || node.is_control_flow()) return absl::OkStatus();
  SKIFF_ASSIGN_OR_RETURN(binding.kernel, BindCpuKernel(graph_, node));
  return binding.kernel.packs() && !node.HasTensorAttrs() ? Pack(node, binding, use_counts)
                                                          : absl::OkStatus();
}

absl::Status Program::UploadConstants(const Node& node, Gpu& gpu, std::vector<int>& use_counts) {
  for (size_t i = 0; i < node.op->inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      if (node.op->inputs[i].use != Use::kValues || graph_.constant(id) == nullptr) continue;
      if (!constants_on_gpu_.contains(id)) {
        SKIFF_ASSIGN_OR_RETURN(DenseTensor copy, gpu.Upload(*graph_.constant(id)));
        constants_on_gpu_.emplace(id, std::move(copy));
      }
      ForgetOneUse(id, use_counts);
    }
  }
  return absl::OkStatus();
}

absl::Status Program::Pack(const Node& node, Binding& binding, std::vector<int>& use_counts) {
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
  for (const ValueId id : weights) ForgetOneUse(id, use_counts);
  return absl::OkStatus();
}

// Each original is freed as soon as it is packed or uploaded, so loading never holds two of all.
void Program::ForgetOneUse(ValueId constant, std::vector<int>& use_counts) {
  if (--use_counts[constant] > 0) return;
  const DenseTensor& original = *graph_.constant(constant);
  graph_.values[constant].constant =
      DenseTensor(original.dtype(), original.shape(), nullptr, nullptr);
}

}  // namespace skiff
