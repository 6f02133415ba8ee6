#include "core/ops/op_call.h"

#include <utility>

#include "core/base/status.h"
#include "core/ops/foreign_kernels.h"
#include "core/ops/shapes/rules.h"

namespace skiff {

absl::Status InferShapes(const OpSpec& op, const OpCall& call) {
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    const OperandSpec& input = op.inputs[i];
    for (const TensorView& tensor : call.inputs[i]) {
      if (input.rank != kUnknownRank && tensor.rank() != input.rank) {
        return InvalidArgument("input '", input.name, "' has rank ", tensor.rank(), ", not ",
                               input.rank);
      }
    }
  }
  if (op.body == Body::kElementwise) {
    MutableTensorView& out = call.outputs[0][0];
    out.set_shape(call.inputs[0][0].shape());
    for (const TensorList input : call.inputs.subspan(1)) {
      SKIFF_RETURN_IF_ERROR(SetShape(out, shapes::Broadcast(out.shape(), input[0].shape())));
    }
  } else {
    SKIFF_RETURN_IF_ERROR(op.foreign != nullptr ? op.foreign->InferShapes(call)
                                                : op.infer_shapes(call));
  }
  for (const MutableTensorList outputs : call.outputs) {
    for (const TensorView& output : outputs) SKIFF_RETURN_IF_ERROR(CheckShape(output.shape()));
  }
  return absl::OkStatus();
}

absl::Status SetShape(MutableTensorView& output, absl::StatusOr<Shape> shape) {
  if (!shape.ok()) return shape.status();
  output.set_shape(*std::move(shape));
  return absl::OkStatus();
}

}  // namespace skiff
