// The ops that move the elements under a convolution's windows, and leave the products to others.
#ifndef SKIFF_CORE_OPS_SHAPES_PATCHES_H_
#define SKIFF_CORE_OPS_SHAPES_PATCHES_H_

#include "core/ops/shapes/window.h"
#include "generated/args/convolution.h"

namespace skiff {

// The windows over an image.
struct Patches {
  int64_t taps() const { return rows.kernel * columns.kernel; }
  int64_t count() const { return rows.output * columns.output; }
  int64_t image_size() const { return rows.input * columns.input; }

  Window rows;
  Window columns;
};

// For `fold` too, a window's `input` is the size of the image.
absl::StatusOr<Patches> PatchesOf(const UnfoldArgs& args);
absl::StatusOr<Patches> PatchesOf(const FoldArgs& args);
absl::StatusOr<Patches> PatchesOf(const DeformableColumnsArgs& args);

absl::StatusOr<Window> DepthWindowOf(const StackDepthTapsArgs& args);

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_PATCHES_H_
