#ifndef SKIFF_CORE_OPS_SHAPES_RESAMPLE_H_
#define SKIFF_CORE_OPS_SHAPES_RESAMPLE_H_

#include "absl/container/inlined_vector.h"
#include "generated/args/image.h"

namespace skiff {

// What `resample` is to do, with its strings read.
struct Resampling {
  static absl::StatusOr<Resampling> Of(const ResampleArgs& args);

  enum class Filter { kNearest, kLinear, kCubic };
  enum class Coordinates {
    kHalfPixel,
    kHalfPixelSymmetric,
    kPytorchHalfPixel,
    kAlignCorners,
    kAsymmetric,
    kHalfPixelForNearest,
    kCrop,
  };
  // The last rounds down when an axis grows, and up when it shrinks.
  enum class Rounding { kTiesDown, kTiesUp, kDown, kUp, kSimple };

  struct Axis {
    int index;
    int64_t from;
    int64_t to;
    // The scale, as a fraction, which keeps a ratio of sizes exact.
    double grown;
    double original = 1;
    // The part of the axis to crop, from 0 to 1.
    double start = 0;
    double end = 1;
  };

  // Where index `i` of the result lies in the input.
  double Source(const Axis& axis, int64_t i) const;

  Filter filter;
  Coordinates coordinates;
  Rounding rounding;
  absl::InlinedVector<Axis, 4> axes;
};

}  // namespace skiff

#endif  // SKIFF_CORE_OPS_SHAPES_RESAMPLE_H_
