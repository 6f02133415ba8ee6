#ifndef SKIFF_CORE_OPS_SHAPES_GRADIENT_H_
#define SKIFF_CORE_OPS_SHAPES_GRADIENT_H_

#include "core/ops/shapes/convolution.h"
#include "core/ops/shapes/pooling.h"
#include "generated/args/gradient.h"

namespace skiff {

// The geometry of the op whose gradient is being taken.
absl::StatusOr<ConvGeometry> GeometryOf(const ConvolutionGradArgs& args);
absl::StatusOr<PoolAxes> AxesOf(const Pool2dGradArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_GRADIENT_H_
