#include "core/graph/call_frame.h"

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/graph/channel_order.h"
#include "core/ops/attribute_checker.h"

namespace skiff {
namespace {

std::string DescribeAll(const auto& views) {
  return absl::StrJoin(views, ", ",
                       [](std::string* text, const TensorView& view) { *text += view.Describe(); });
}

}  // namespace

absl::Status CallFrame::Bind(const Graph& graph, const Node& node, Lookup lookup) {
  const OpSpec& op = *node.op;
  inputs_.clear();
  input_lists_.clear();
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    for (const ValueId id : node.input(i)) inputs_.push_back(lookup(id));
  }
  for (size_t i = 0, first = 0; i < op.inputs.size(); first += node.input(i++).size()) {
    input_lists_.push_back(inputs().subspan(first, node.input(i).size()));
  }

  outputs_.clear();
  output_lists_.clear();
  for (const ValueList& ids : node.outputs) {
    for (const ValueId id : ids) outputs_.emplace_back(graph.values[id].dtype, Shape(), nullptr);
  }
  for (size_t i = 0, first = 0; i < node.outputs.size(); first += node.outputs[i++].size()) {
    output_lists_.push_back(outputs().subspan(first, node.outputs[i].size()));
  }

  call_ = {.inputs = input_lists_, .attrs = node.attrs(), .outputs = output_lists_};
  if (!node.HasTensorAttrs()) return absl::OkStatus();
  attrs_.assign(node.attrs().begin(), node.attrs().end());
  call_.attrs = attrs_;
  for (size_t i = 0; i < attrs_.size(); ++i) {
    const auto* ids = std::get_if<ValueList>(&attrs_[i]);
    if (ids == nullptr) continue;
    absl::InlinedVector<TensorView, 4> tensors;
    for (const ValueId id : *ids) tensors.push_back(lookup(id));
    SKIFF_ASSIGN_OR_RETURN(attrs_[i], ReadAttribute(op.attrs[i], tensors));
  }
  return absl::OkStatus();
}

std::string CallFrame::DescribeInputs() const { return DescribeAll(inputs_); }
std::string CallFrame::DescribeOutputs() const { return DescribeAll(outputs_); }

std::string CallFrame::Describe(const Node& node) const {
  std::vector<TensorView> given;
  for (const auto& list : InputsInModelOrder(node, call_)) {
    given.insert(given.end(), list.begin(), list.end());
  }
  return absl::StrCat(node.origin.ToString(), given.empty() ? "" : " on ", DescribeAll(given));
}

absl::Status CallFrame::Explain(const absl::Status& failure, const Node& node) const {
  return WithContext(InModelOrder(failure, node, call_), Describe(node));
}

}  // namespace skiff
