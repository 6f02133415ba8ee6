#ifndef SKIFF_CORE_OPS_SHAPES_IMAGE_H_
#define SKIFF_CORE_OPS_SHAPES_IMAGE_H_

#include "core/ops/op_call.h"

namespace skiff {

// The factor by which a resize was asked to scale spatial axis `axis`; 0 if it was not.
float RequestedScale(TensorList size_tensor, const TensorView* scale_tensor, FloatList scale,
                     int axis);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_IMAGE_H_
