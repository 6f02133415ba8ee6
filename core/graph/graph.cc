#include "core/graph/graph.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/algorithm/container.h"

namespace skiff {

namespace {

constexpr OperandSpec kAnyTensors = {.name = "tensors", .dtypes = DataTypeSet::All(), .list = true};
constexpr OperandSpec kLists[] = {kAnyTensors, kAnyTensors, kAnyTensors};

constexpr OpSpec WithoutSchema(std::string_view name, size_t inputs) {
  return {.name = name,
          .family = "",
          .summary = "",
          .inputs = {kLists, inputs},
          .outputs = {kLists, 1},
          .internal = true};
}

}  // namespace

constinit const OpSpec kCallOp = WithoutSchema("call", 1);
constinit const OpSpec kIfOp = WithoutSchema("if", 3);
constinit const OpSpec kWhileOp = WithoutSchema("while", 3);
constinit const OpSpec kUploadOp = WithoutSchema("upload", 1);
constinit const OpSpec kDownloadOp = WithoutSchema("download", 1);

Shape CountsOf(const Node& node) {
  Shape counts;
  for (const ValueList& ids : node.outputs) counts.push_back(std::ssize(ids));
  return counts;
}

int ArgumentIndex(const OpSpec& op, std::string_view name) {
  if (const int input = IndexOf(op.inputs, name); input != kAbsent) return input;
  const int attr = IndexOf(op.attrs, name);
  return attr == kAbsent ? kAbsent : static_cast<int>(op.inputs.size()) + attr;
}

Argument& Node::argument(std::string_view name) { return arguments.at(ArgumentIndex(*op, name)); }

const Argument& Node::argument(std::string_view name) const {
  return arguments.at(ArgumentIndex(*op, name));
}

ValueList Node::Uses() const {
  ValueList uses;
  for (const Argument& argument : arguments) {
    if (const auto* ids = std::get_if<ValueList>(&argument)) {
      uses.insert(uses.end(), ids->begin(), ids->end());
    }
  }
  return uses;
}

bool Node::HasTensorAttrs() const {
  return absl::c_any_of(
      attrs(), [](const Argument& attr) { return std::holds_alternative<ValueList>(attr); });
}

ValueId Graph::AddValue(DataType dtype, int rank) {
  values.push_back({dtype, rank});
  return static_cast<ValueId>(values.size() - 1);
}

ValueId Graph::AddConstant(DenseTensor tensor) {
  const ValueId id = AddValue(tensor.dtype(), tensor.rank());
  values[id].constant = std::move(tensor);
  return id;
}

std::optional<Shape> Graph::ShapeOf(ValueId id) const {
  const Value& value = values[id];
  if (value.constant) return value.constant->shape();
  return value.rank == 0 ? Shape() : value.proven_shape;
}

std::vector<int> Graph::CountUses() const {
  std::vector<int> uses(values.size());
  for (const Node& node : nodes) {
    for (const ValueId id : node.Uses()) ++uses[id];
  }
  for (const Port& output : outputs) ++uses[output.value];
  return uses;
}

bool Graph::HasSideEffects() const {
  return absl::c_any_of(nodes, std::mem_fn(&Node::has_side_effects));
}

void RemoveDeadCode(Graph& graph) {
  std::vector<bool> needed(graph.values.size());
  for (const Port& output : graph.outputs) needed[output.value] = true;
  const auto is_needed = [&](const Node& node) {
    return node.has_side_effects || std::ranges::any_of(node.outputs, [&](const ValueList& ids) {
             return std::ranges::any_of(ids, [&](ValueId id) -> bool { return needed[id]; });
           });
  };
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (!is_needed(*node)) continue;
    for (const ValueId id : node->Uses()) needed[id] = true;
  }
  std::erase_if(graph.nodes, std::not_fn(is_needed));
  for (size_t id = 0; id < needed.size(); ++id) {
    if (!needed[id]) graph.values[id].constant.reset();
  }
}

}  // namespace skiff
