#include "core/graph/channel_order.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/ops/attribute_checker.h"
#include "core/ops/epilogue_arguments.h"
#include "core/ops/shapes/rules.h"

namespace skiff {
namespace {

using Inputs = std::vector<std::vector<TensorView>>;

bool IsReordered(const Node& node, size_t input) {
  return input < 32 && (node.origin.reordered_inputs >> input & 1) != 0;
}

Shape ChannelsFirst(const TensorView& images) {
  return shapes::Permuted(images, kToChannelsFirst).value_or(images.shape());
}

// The first output of `call` with other inputs and attributes. It has a shape and no elements.
absl::StatusOr<TensorView> InferWith(const OpSpec& op, const OpCall& call, const Inputs& inputs,
                                     absl::Span<const Argument> attrs) {
  std::vector<std::vector<MutableTensorView>> outputs;
  std::vector<MutableTensorList> output_lists;
  for (const MutableTensorList list : call.outputs) {
    output_lists.push_back(absl::MakeSpan(outputs.emplace_back(list.begin(), list.end())));
  }
  const std::vector<TensorList> input_lists(inputs.begin(), inputs.end());
  SKIFF_RETURN_IF_ERROR(InferShapes(op, {input_lists, attrs, output_lists, call.packed}));
  return outputs[0].empty() ? TensorView() : outputs[0][0];
}

// An op with an epilogue has no channels-first form, but only its residual's fault names axes.
absl::Status CheckResidual(const Node& node, const OpCall& call) {
  const int position = IndexOf(node.op->inputs, epilogue::kResidual);
  if (!IsReordered(node, position)) return absl::OkStatus();
  Inputs inputs;
  for (const TensorList list : call.inputs) inputs.emplace_back(list.begin(), list.end());
  const TensorView residual = std::exchange(inputs[position], {}).at(0);
  SKIFF_ASSIGN_OR_RETURN(const TensorView result, InferWith(*node.op, call, inputs, call.attrs));
  return shapes::Broadcast(ChannelsFirst(result), ChannelsFirst(residual)).status();
}

// Undoes what KeepChannelsLast did to the node, and checks its shapes again.
absl::Status CheckChannelsFirst(const Node& node, const OpCall& call) {
  const OpSpec& op = *node.op;
  if (!op.epilogue_channels.empty()) return CheckResidual(node, call);
  Arguments attrs(call.attrs.begin(), call.attrs.end());
  const auto* const moved = std::ranges::find_if(op.attrs, [](const AttrSpec& attr) {
    return attr.role == AttrRole::kAxis || attr.role == AttrRole::kLayout;
  });
  if (moved != op.attrs.end()) {
    Argument& attr = attrs[moved - op.attrs.begin()];
    if (moved->role == AttrRole::kAxis) {
      MoveAxes(attr, kToChannelsLast);
    } else {
      SKIFF_ASSIGN_OR_RETURN(attr, CheckAttribute(*moved, std::string("NCHW")));
    }
  } else if (op.body != Body::kElementwise) {
    return absl::OkStatus();
  }
  return InferWith(op, call, InputsInModelOrder(node, call), attrs).status();
}

}  // namespace

const Ints* PermutationOf(const OpSpec& op, const Arguments& arguments) {
  const auto* attr = std::ranges::find(op.attrs, AttrRole::kPermutation, &AttrSpec::role);
  if (attr == op.attrs.end()) return nullptr;
  return std::get_if<Ints>(&arguments[op.inputs.size() + (attr - op.attrs.begin())]);
}

bool IsTranspose(const OpSpec& op, const Arguments& arguments, IntList perm) {
  const Ints* given = PermutationOf(op, arguments);
  return given != nullptr && IntList(*given) == perm;
}

bool MoveAxes(Argument& attr, IntList to) {
  const auto move = [&](int64_t& axis) {
    if (axis < -kImageRank || axis >= kImageRank) return false;
    axis = to[WrappedAxis(axis, kImageRank)];
    return true;
  };
  if (auto* axis = std::get_if<int64_t>(&attr)) return move(*axis);
  auto* axes = std::get_if<Ints>(&attr);
  return axes != nullptr && std::ranges::all_of(*axes, move);
}

Inputs InputsInModelOrder(const Node& node, const OpCall& call) {
  Inputs inputs;
  for (const TensorList list : call.inputs) {
    const bool is_reordered = IsReordered(node, inputs.size());
    for (TensorView& tensor : inputs.emplace_back(list.begin(), list.end())) {
      if (is_reordered) tensor.set_shape(ChannelsFirst(tensor));
    }
  }
  return inputs;
}

absl::Status InModelOrder(const absl::Status& failure, const Node& node, const OpCall& call) {
  if (node.origin.reordered_inputs == 0 || !absl::IsInvalidArgument(failure)) return failure;
  // A call whose attributes could not be read has no shapes to check.
  const auto is_unread = [](const Argument& attr) {
    return std::holds_alternative<ValueList>(attr);
  };
  if (std::ranges::any_of(call.attrs, is_unread)) return failure;
  const absl::Status restated = CheckChannelsFirst(node, call);
  return restated.ok() ? failure : restated;
}

}  // namespace skiff
