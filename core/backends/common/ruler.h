#ifndef SKIFF_CORE_BACKENDS_COMMON_RULER_H_
#define SKIFF_CORE_BACKENDS_COMMON_RULER_H_

#include <array>

#include "core/ops/shapes/resize.h"

namespace skiff {

// Maps the output indices on one axis of a resize to input pixels, in float32 as Paddle does.
class Ruler {
 public:
  // The input pixels behind one output index, and the share of the second.
  struct Sample {
    int64_t first;
    int64_t second = 0;
    float share = 0;
  };
  struct Tap {
    int64_t index;
    float weight;
  };

  Ruler(const Resize& resize, int axis);

  Sample Nearest(int64_t index) const;
  Sample Linear(int64_t index, int64_t align_mode) const;
  std::array<Tap, 4> Cubic(int64_t index) const;

 private:
  float Coordinate(int64_t index, bool half_pixel) const;
  // The index at or below `coordinate`, moved into the input.
  int64_t Limit(float coordinate) const;

  int64_t input_;
  float ratio_;
  bool align_corners_;
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_RULER_H_
