#ifndef SKIFF_CORE_OPS_SHAPES_EPILOGUE_H_
#define SKIFF_CORE_OPS_SHAPES_EPILOGUE_H_

#include "core/base/status.h"
#include "core/ops/shapes/rules.h"

namespace skiff {

// Fails unless the gain and the bias of an op with an epilogue have one element for each channel.
template <class Args>
absl::Status CheckGainAndBias(const Args& args, int64_t channels) {
  for (const TensorView* vector : {args.gain, args.bias}) {
    if (vector != nullptr && vector->size() != channels) {
      return InvalidArgument(vector->Describe(), " does not suit ", channels, " channels");
    }
  }
  return absl::OkStatus();
}

// Sets the output's shape from that of the op's own `result`, to which the residual is added.
template <class Args>
absl::Status SetShapeAfterEpilogue(const Args& args, const Shape& result) {
  SKIFF_RETURN_IF_ERROR(CheckShape(result));
  if (args.residual == nullptr) return SetShape(args.out, result);
  return SetShape(args.out, shapes::Broadcast(result, args.residual->shape()));
}

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_EPILOGUE_H_
