#include "core/backends/common/ruler.h"

#include <algorithm>
#include <cmath>

namespace skiff {
namespace {

// The distance in the input between neighbours in the output.
float Ratio(const Resize& resize, int axis) {
  const int64_t input = resize.from[axis];
  const int64_t output = resize.to[axis];
  // Paddle copies when no size changes, whatever the scale.
  if (resize.from == IntList(resize.to)) return 1;
  // It also shrinks images, though not signals or volumes, to their first pixel.
  if (output == 1 && (resize.align_corners || resize.to.size() == 2)) return 0;
  if (resize.align_corners) return static_cast<float>(input - 1) / static_cast<float>(output - 1);
  const float scale = resize.scale[axis];
  return scale > 0 ? 1 / scale : static_cast<float>(input) / static_cast<float>(output);
}

// Keys's kernel, for a distance of at most 2.
float CubicWeight(float distance) {
  constexpr float kA = -0.75F;
  if (distance <= 1) return ((kA + 2) * distance - (kA + 3)) * distance * distance + 1;
  return (((distance - 5) * distance + 8) * distance - 4) * kA;
}

}  // namespace

Ruler::Ruler(const Resize& resize, int axis)
    : input_(resize.from[axis]),
      ratio_(Ratio(resize, axis)),
      align_corners_(resize.align_corners) {}

Ruler::Sample Ruler::Nearest(int64_t index) const {
  const float at = Coordinate(index, /*half_pixel=*/false);
  return {Limit(align_corners_ ? at + 0.5F : at)};
}

Ruler::Sample Ruler::Linear(int64_t index, int64_t align_mode) const {
  const float at = std::max(Coordinate(index, align_mode == 0 && !align_corners_), 0.0F);
  const int64_t first = Limit(at);
  return {first, std::min(first + 1, input_ - 1), at - static_cast<float>(first)};
}

std::array<Ruler::Tap, 4> Ruler::Cubic(int64_t index) const {
  const float at = Coordinate(index, !align_corners_);
  std::array<Tap, 4> taps;
  float pixel = std::floor(at) - 1;
  for (Tap& tap : taps) {
    tap = {Limit(pixel), CubicWeight(std::abs(at - pixel))};
    pixel += 1;
  }
  return taps;
}

float Ruler::Coordinate(int64_t index, bool half_pixel) const {
  const auto position = static_cast<float>(index);
  return half_pixel ? ratio_ * (position + 0.5F) - 0.5F : ratio_ * position;
}

int64_t Ruler::Limit(float coordinate) const {
  return std::clamp<int64_t>(Scalar(coordinate).integer(), 0, input_ - 1);
}

}  // namespace skiff
