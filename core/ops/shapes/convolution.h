#ifndef SKIFF_CORE_OPS_SHAPES_CONVOLUTION_H_
#define SKIFF_CORE_OPS_SHAPES_CONVOLUTION_H_

#include "core/ops/shapes/window.h"
#include "generated/args/convolution.h"

namespace skiff {

struct ConvGeometry {
  // Whether each output pixel comes from the input pixel at the same position, and no other.
  bool is_pointwise() const {
    const auto is_point = [](const Window& window) {
      return window.kernel == 1 && window.stride == 1 && window.pad_before == 0 &&
             window.input == window.output;
    };
    return is_point(rows) && is_point(columns);
  }
  Shape result_shape() const { return {batch, rows.output, columns.output, out_channels}; }

  int64_t batch = 0;
  int64_t in_channels = 0;
  int64_t out_channels = 0;
  int64_t groups = 1;
  // For a transposed convolution too, `input` is the size of `x`.
  Window rows;
  Window columns;
};

absl::StatusOr<ConvGeometry> GeometryOf(const Conv2dNhwcArgs& args);
absl::StatusOr<ConvGeometry> GeometryOf(const Conv2dTransposeNhwcArgs& args);

// The checks that do not involve `x`, and so can be made before packing.
absl::Status CheckWeights(const Conv2dNhwcArgs& args);
absl::Status CheckWeights(const Conv2dTransposeNhwcArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_CONVOLUTION_H_
