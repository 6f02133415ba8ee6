#include <algorithm>
#include <array>
#include <cmath>

#include "core/device/cpu_context.h"
#include "generated/args/image.h"

namespace skiff {
namespace {

// The points of a block have their corners found once, for all the channels.
constexpr int64_t kBlockPoints = 256;

// A pixel that takes part in a sample.
template <class T>
struct Corner {
  // The pixel's offset within a channel; negative beyond the edges.
  int64_t offset;
  T weight;
};

// Folds `at` into [0, length], as mirrors at both ends would.
template <class T>
T Reflect(T at, T length) {
  if (length == 0) return 0;
  const T period = 2 * length;
  const T phase = std::abs(at) - std::floor(std::abs(at) / period) * period;
  return std::min(phase, period - phase);
}

// Turns a grid's coordinate into one in pixels.
template <class T>
T Locate(const GridSampleArgs& args, T coordinate, int64_t size) {
  const auto last = static_cast<T>(size - 1);
  const T margin = args.align_corners ? 0 : 0.5;
  const T length = last + 2 * margin;
  T at = (coordinate + 1) * (length / 2) - margin;
  if (args.padding_mode == SamplePadding::kZeros) return at;
  if (args.padding_mode == SamplePadding::kReflection) at = Reflect(at + margin, length) - margin;
  return std::clamp<T>(at, 0, last);
}

// `corner` moved to the whole number `pixel` on one more axis, which may be NaN or far outside.
template <class T>
Corner<T> Moved(Corner<T> corner, T pixel, T weight, int64_t size, int64_t stride) {
  const int64_t index = pixel >= 0 && pixel < kMaxElements ? static_cast<int64_t>(pixel) : size;
  return {corner.offset >= 0 && index < size ? corner.offset + index * stride : -1,
          corner.weight * weight};
}

// One corner is the nearest pixel; more are those around the point.
template <class T, size_t kCorners>
void FindCorners(const GridSampleArgs& args, const T* point,
                 std::array<Corner<T>, kCorners>& corners) {
  corners[0] = {0, 1};
  int64_t stride = 1;
  size_t found = 1;
  for (int axis = args.x.rank() - 1; axis >= 2; --axis) {
    const int64_t size = args.x.dim(axis);
    const T at = Locate(args, *point++, size);
    if constexpr (kCorners == 1) {
      corners[0] = Moved<T>(corners[0], std::nearbyint(at), 1, size, stride);
    } else {
      const T below = std::floor(at);
      for (size_t i = 0; i < found && found < kCorners; ++i) {
        corners[found + i] = Moved<T>(corners[i], below + 1, at - below, size, stride);
        corners[i] = Moved<T>(corners[i], below, 1 - (at - below), size, stride);
      }
      found *= 2;
    }
    stride *= size;
  }
}

template <class T, size_t kCorners>
T Blend(const T* channel, const std::array<Corner<T>, kCorners>& corners) {
  T sum = 0;
  for (const Corner<T>& corner : corners) {
    sum += (corner.offset >= 0 ? channel[corner.offset] : 0) * corner.weight;
  }
  return sum;
}

template <class T, size_t kCorners>
void SampleAll(const CpuContext& context, const GridSampleArgs& args) {
  const int64_t channels = args.x.dim(1);
  const int64_t pixels = args.x.size() / (args.x.dim(0) * channels);
  const int64_t points = args.out.size() / (args.x.dim(0) * channels);
  const int64_t blocks = DivideRoundingUp(points, kBlockPoints);
  const int64_t cycles = std::min(points, kBlockPoints) * (channels + 10) * int64_t{kCorners};
  context.ParallelFor(args.x.dim(0) * blocks, cycles, [&](int64_t block) {
    const int64_t image = block / blocks;
    const int64_t first = block % blocks * kBlockPoints;
    const int64_t count = std::min(kBlockPoints, points - first);
    std::array<Corner<T>, kCorners> corners[kBlockPoints];
    for (int64_t i = 0; i < count; ++i) {
      const int64_t point = image * points + first + i;
      FindCorners(args, args.grid.data<T>() + point * args.grid.dim(-1), corners[i]);
    }
    for (int64_t channel = image * channels; channel < (image + 1) * channels; ++channel) {
      const T* x = args.x.data<T>() + channel * pixels;
      T* out = args.out.data<T>() + channel * points + first;
      for (int64_t i = 0; i < count; ++i) out[i] = Blend(x, corners[i]);
    }
  });
}

}  // namespace

absl::Status GridSampleCpu(CpuContext& context, const GridSampleArgs& args) {
  VisitAmong<float, double>(args.x.dtype(), [&]<class T> {
    if (args.mode == SampleMode::kNearest) {
      SampleAll<T, 1>(context, args);
    } else if (args.x.rank() == 4) {
      SampleAll<T, 4>(context, args);
    } else {
      SampleAll<T, 8>(context, args);
    }
  });
  return absl::OkStatus();
}

}  // namespace skiff
