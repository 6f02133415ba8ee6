#ifndef SKIFF_CORE_OPS_SHAPES_RESIZE_H_
#define SKIFF_CORE_OPS_SHAPES_RESIZE_H_

#include <array>

#include "generated/args/image.h"

namespace skiff {

// What an interpolation does to each spatial axis.
struct Resize {
  IntList from;
  Shape to;
  // The factors that set the distance between samples; not positive where the sizes set it.
  std::array<float, 3> scale = {};
  bool align_corners = false;
};

absl::StatusOr<Resize> ResizeOf(const LinearInterpArgs& args);
absl::StatusOr<Resize> ResizeOf(const NearestInterpArgs& args);
absl::StatusOr<Resize> ResizeOf(const BilinearInterpArgs& args);
absl::StatusOr<Resize> ResizeOf(const BicubicInterpArgs& args);
absl::StatusOr<Resize> ResizeOf(const TrilinearInterpArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_RESIZE_H_
