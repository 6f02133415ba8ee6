#include "core/graph/shape_inference.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/graph/call_frame.h"

namespace skiff {

void ProveShapes(Graph& graph, const Node& node) {
  const OpSpec& op = *node.op;
  if (op.body == Body::kComposite || op.data_dependent_shape || op.foreign != nullptr ||
      !op.checks.empty() || node.HasTensorAttrs()) {
    return;
  }
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) {
      const bool is_read = op.inputs[i].use == Use::kHostValues;
      if (is_read ? graph.constant(id) == nullptr : !graph.ShapeOf(id)) return;
    }
  }
  // A fault is reported when the node is folded or run.
  CallFrame frame;
  if (!frame.Bind(graph, node, [&](ValueId id) { return ViewAtLoad(graph, id); }).ok() ||
      !InferShapes(op, frame.call()).ok()) {
    return;
  }
  for (auto* output = frame.outputs().data(); const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) {
      graph.values[id].rank = output->rank();
      graph.values[id].proven_shape = output++->shape();
    }
  }
}

TensorView ViewAtLoad(const Graph& graph, ValueId id) {
  if (const DenseTensor* constant = graph.constant(id)) return *constant;
  return {graph.values[id].dtype, graph.ShapeOf(id).value_or(Shape()), nullptr};
}

ValueList ValuesThatDecideShapes(const Graph& graph) {
  ValueList deciding;
  const auto add = [&](ValueId id) {
    if (graph.constant(id) == nullptr && std::ranges::count(deciding, id) == 0)
      deciding.push_back(id);
  };
  for (const Node& node : graph.nodes) {
    const OpSpec& op = *node.op;
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      const auto* ids = std::get_if<ValueList>(&node.arguments[i]);
      const bool is_read = i >= op.inputs.size() || op.inputs[i].use == Use::kHostValues;
      if (ids != nullptr && is_read) std::ranges::for_each(*ids, add);
    }
    if (!op.data_dependent_shape) continue;
    for (const ValueList& ids : node.outputs) std::ranges::for_each(ids, add);
  }
  for (size_t i = 0; i < graph.outputs.size(); i += 1 + graph.outputs[i].lod_level) {
    for (int level = 1; level <= graph.outputs[i].lod_level; ++level) {
      add(graph.outputs[i + level].value);
    }
  }
  return deciding;
}

absl::StatusOr<std::vector<TensorView>> InferOutputShapes(const Graph& graph, TensorList inputs,
                                                          TensorList deciding) {
  absl::flat_hash_map<ValueId, TensorView> views;
  for (size_t i = 0; const ValueId id : ValuesThatDecideShapes(graph)) views[id] = deciding[i++];
  for (size_t i = 0; i < inputs.size(); ++i) {
    views.try_emplace(graph.inputs[i].value, inputs[i].dtype(), inputs[i].shape(), nullptr);
  }
  const auto view_of = [&](ValueId id) -> TensorView {
    if (const DenseTensor* constant = graph.constant(id)) return *constant;
    return views.at(id);
  };

  CallFrame frame;
  for (const Node& node : graph.nodes) {
    absl::Status status = frame.Bind(graph, node, view_of);
    if (status.ok()) status = InferShapes(*node.op, frame.call());
    if (!status.ok()) return frame.Explain(status, node);
    for (size_t i = 0; const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) views.try_emplace(id, frame.outputs()[i++]);
    }
  }

  std::vector<TensorView> outputs;
  outputs.reserve(graph.outputs.size());
  for (const Port& port : graph.outputs) outputs.push_back(view_of(port.value));
  return outputs;
}

}  // namespace skiff
