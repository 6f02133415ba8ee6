// Which pixels `grid_sample` takes for a point.
#ifndef SKIFF_CORE_BACKENDS_COMMON_GRID_POINTS_H_
#define SKIFF_CORE_BACKENDS_COMMON_GRID_POINTS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/base/host_device.h"
#include "skiff/enums/sample_padding.h"

namespace skiff {

// The pixels that take part in a sample: the nearest one, or those around the point.
template <class T, int kCorners>
struct Corners {
  struct Corner {
    // The pixel's offset within a channel; negative beyond the edges.
    int64_t offset;
    T weight;
  };

  SKIFF_HOST_DEVICE T Blend(const T* channel) const {
    T sum = 0;
    for (const Corner& corner : of)
      sum += (corner.offset >= 0 ? channel[corner.offset] : 0) * corner.weight;
    return sum;
  }

  Corner of[kCorners];
};

struct GridRules {
  template <class Args>
  static GridRules Of(const Args& args) {
    GridRules rules{args.align_corners, args.padding_mode, args.x.rank() - 2, {}};
    for (int i = 0; i < rules.axes; ++i) rules.sizes[i] = args.x.dim(-1 - i);
    return rules;
  }

  template <int kCorners, class T>
  SKIFF_HOST_DEVICE Corners<T, kCorners> CornersOf(const T* point) const {
    using Corner = typename Corners<T, kCorners>::Corner;
    constexpr int kMostAxes = kCorners == 4 ? 2 : 3;
    Corners<T, kCorners> corners = {{{0, 1}}};
    int64_t stride = 1;
    SKIFF_UNROLL
    for (int axis = 0; axis < kMostAxes; ++axis) {
      if (axis == axes) break;
      const int64_t size = sizes[axis];
      // `pixel` is a whole number, or NaN.
      const auto moved = [&](Corner corner, T pixel, T weight) -> Corner {
        const int64_t index = pixel >= 0 && pixel < T{0x1p62} ? static_cast<int64_t>(pixel) : size;
        return {corner.offset >= 0 && index < size ? corner.offset + index * stride : -1,
                corner.weight * weight};
      };
      const T at = Locate(point[axis], size);
      if constexpr (kCorners == 1) {
        corners.of[0] = moved(corners.of[0], std::nearbyint(at), 1);
      } else {
        const T below = std::floor(at);
        for (int found = 1 << axis, i = 0; i < found; ++i) {
          corners.of[found + i] = moved(corners.of[i], below + 1, at - below);
          corners.of[i] = moved(corners.of[i], below, 1 - (at - below));
        }
      }
      stride *= size;
    }
    return corners;
  }

  // Turns a grid's coordinate into one in pixels.
  template <class T>
  SKIFF_HOST_DEVICE T Locate(T coordinate, int64_t size) const {
    const auto last = static_cast<T>(size - 1);
    const T margin = align_corners ? 0 : 0.5;
    const T length = last + 2 * margin;
    T at = RoundedProduct(coordinate + 1, length / 2) - margin;
    if (padding == SamplePadding::kZeros) return at;
    if (padding == SamplePadding::kReflection) at = Reflect(at + margin, length) - margin;
    return at < 0 ? 0 : last < at ? last : at;
  }

  // Folds `at` into [0, length], as mirrors at both ends would.
  template <class T>
  SKIFF_HOST_DEVICE static T Reflect(T at, T length) {
    if (length == 0) return 0;
    const T period = 2 * length;
    const T phase = std::abs(at) - RoundedProduct(std::floor(std::abs(at) / period), period);
    return std::min(phase, period - phase);
  }

  bool align_corners;
  SamplePadding padding;
  // A point's coordinates, and the sizes of their axes: x, y and perhaps z.
  int axes;
  int64_t sizes[3];
};

}  // namespace skiff

#endif  // SKIFF_CORE_BACKENDS_COMMON_GRID_POINTS_H_
