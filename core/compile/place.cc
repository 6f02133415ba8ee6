#include "core/compile/place.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace skiff {
namespace {

// Where a value's elements are. Only a run can tell for inputs, and for what bodies and calls give.
enum class Side { kHost, kDevice, kEither };

class Placer {
 public:
  // `data_inputs` says, for each input of the graph, whether it is more than a size or a counter.
  Placer(Graph& graph, const Backend& backend, const std::vector<bool>& data_inputs)
      : graph_(graph),
        backend_(backend),
        is_data_(graph.values.size()),
        sides_(graph.values.size(), Side::kEither) {
    for (size_t i = 0; i < data_inputs.size(); ++i)
      is_data_[graph.inputs[i].value] = data_inputs[i];
    for (Node& node : std::exchange(graph.nodes, {})) Add(std::move(node));
  }

  // The value itself if it is there, and otherwise its copy, which is made if there is none.
  ValueId On(Side side, ValueId id) {
    if (const std::optional<ValueId> found = FindOn(side, id)) return *found;
    const OpSpec& op = side == Side::kDevice ? kUploadOp : kDownloadOp;
    return AddCopy({.op = &op,
                    .arguments = {ValueList{id}},
                    .outputs = {},
                    .origin = {std::string(op.name)},
                    .device = backend_.device()},
                   side, id);
  }

  // The same, unless that would take a copy between the sides.
  std::optional<ValueId> FindOn(Side side, ValueId id) {
    if (graph_.constant(id) != nullptr || sides_[id] == side) return id;
    if (const auto copy = copies_.find({side, id}); copy != copies_.end()) return copy->second;
    // A view of a tensor that has crossed is made again on the other side.
    const auto view = views_.find(id);
    if (view == views_.end() || !copies_.contains({side, view->second.source})) return std::nullopt;
    Node again = graph_.nodes[view->second.position];
    again.arguments[again.op->view_of] = ValueList{copies_[{side, view->second.source}]};
    return AddCopy(std::move(again), side, id);
  }

 private:
  struct View {
    size_t position;
    // The tensor whose memory it has.
    ValueId source;
  };

  void Add(Node node) {
    for (size_t i = 0; i < node.bodies.size(); ++i) PlaceBody(node, i);
    const bool is_data = MarkData(node);
    const bool is_view = node.op->view_of != kAbsent;
    const bool is_on_device = is_data && !is_view && !node.is_control_flow() &&
                              !node.op->data_dependent_shape &&
                              FindKernel(backend_, graph_, node) != nullptr;
    if (is_on_device) node.device = backend_.device();
    BringArguments(node, is_on_device);

    Side side = is_on_device ? Side::kDevice : node.is_control_flow() ? Side::kEither : Side::kHost;
    if (is_view) {
      const ValueId source = node.input(node.op->view_of)[0];
      side = graph_.constant(source) != nullptr ? Side::kHost : sides_[source];
      views_[node.output()] = {graph_.nodes.size(), source};
    }
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) sides_[id] = side;
    }
    graph_.nodes.push_back(std::move(node));
  }

  void PlaceBody(Node& node, size_t index) {
    std::vector<bool> data_inputs;
    for (const ValueId id : node.input(1 + index)) {
      data_inputs.push_back(is_data_[id] || IsFloat(graph_.values[id].dtype));
    }
    Graph& body = node.bodies[index];
    Placer inner(body, backend_, data_inputs);
    if (node.op != &kWhileOp) return;
    ValueId& condition = body.outputs[0].value;
    condition = inner.On(Side::kHost, condition);
    // What does not change goes up once, before the loop, if the body wants it only on the device.
    auto& arguments = std::get<ValueList>(node.arguments[1]);
    for (size_t i = node.outputs[0].size(); i < arguments.size(); ++i) {
      if (inner.IsWantedOnlyOnDevice(body.inputs[i].value))
        arguments[i] = On(Side::kDevice, arguments[i]);
    }
  }

  bool IsWantedOnlyOnDevice(ValueId id) const {
    const auto is_copied_to = [&](Side side) {
      return std::ranges::any_of(copies_, [&](const auto& copy) {
        ValueId source = copy.first.second;
        while (views_.contains(source)) source = views_.at(source).source;
        return copy.first.first == side && source == id;
      });
    };
    return is_copied_to(Side::kDevice) && !is_copied_to(Side::kHost);
  }

  // Notes whether the node's results are data, and returns that.
  bool MarkData(const Node& node) {
    bool is_data = node.is_control_flow();
    for (size_t i = 0; i < node.op->inputs.size(); ++i) {
      if (node.op->inputs[i].use != Use::kValues) continue;
      is_data |=
          std::ranges::any_of(node.input(i), [&](ValueId id) -> bool { return is_data_[id]; });
    }
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) {
        is_data |= IsFloat(graph_.values[id].dtype) && graph_.values[id].rank >= 2;
      }
    }
    for (const ValueList& ids : node.outputs) {
      for (const ValueId id : ids) is_data_[id] = is_data;
    }
    return is_data;
  }

  void BringArguments(Node& node, bool is_on_device) {
    const OpSpec& op = *node.op;
    // Only a run can tell whether a model that is called shares the queue.
    if (node.op == &kCallOp) return;
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      auto* ids = std::get_if<ValueList>(&node.arguments[i]);
      const Use use = i < op.inputs.size() ? op.inputs[i].use : Use::kHostValues;
      if (ids == nullptr || use == Use::kShape || use == Use::kRank ||
          static_cast<int>(i) == op.view_of) {
        continue;
      }
      // A body takes its arguments wherever they are, and makes its own copies.
      const bool is_for_body = node.is_control_flow() && i > 0;
      const Side side = is_on_device && use == Use::kValues ? Side::kDevice : Side::kHost;
      for (ValueId& id : *ids) {
        id = !is_for_body   ? On(side, id)
             : is_data_[id] ? FindOn(Side::kDevice, id).value_or(id)
                            : id;
      }
    }
  }

  // Appends `node`, whose result is `original` on that side.
  ValueId AddCopy(Node node, Side side, ValueId original) {
    const ValueId copy =
        graph_.AddValue(graph_.values[original].dtype, graph_.values[original].rank);
    node.outputs = {{copy}};
    graph_.nodes.push_back(std::move(node));
    is_data_.push_back(is_data_[original]);
    sides_.push_back(side);
    return copies_[{side, original}] = copy;
  }

  Graph& graph_;
  const Backend& backend_;
  // These two are by ValueId.
  std::vector<bool> is_data_;
  std::vector<Side> sides_;
  absl::flat_hash_map<std::pair<Side, ValueId>, ValueId> copies_;
  absl::flat_hash_map<ValueId, View> views_;
};

}  // namespace

void PlaceNodes(Graph& graph, const Target& target) {
  if (target.is_host()) return;
  Placer placer(graph, *target.backend, std::vector<bool>(graph.inputs.size(), true));
  // Most runs want their results on the host.
  for (Port& output : graph.outputs) {
    output.value = placer.FindOn(Side::kHost, output.value).value_or(output.value);
  }
}

}  // namespace skiff
