// Pooling and resizing. The host works out each axis's geometry, as it does for the CPU.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_IMAGES_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_IMAGES_H_

#include <limits>

#include "core/backends/common/grid_points.h"
#include "core/backends/common/resampling_taps.h"
#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

// From [count, height, width, channels] to the same with another height and width. `table` has an
// entry for each output row, and then for each output column. An item is a run of channels.
template <class Entry>
struct ImageMapping {
  template <int kLanes>
  struct Source {
    SKIFF_HOST_DEVICE Lanes<kLanes> operator()(int64_t row, int64_t column) const {
      return Lanes<kLanes>::At(plane + (row * width + column) * channels);
    }

    Entry down;
    Entry across;
    const float* plane;
    int64_t width;
    int64_t channels;
  };

  template <int kLanes>
  SKIFF_HOST_DEVICE Source<kLanes> SourceOf(int64_t item) const {
    item *= kLanes;
    const int64_t channel = channels.Take(item);
    const int64_t column = out_width.Take(item);
    const int64_t row = out_height.Take(item);
    return {table[row], table[out_height.size() + column],
            x + item * height * width * channels.size() + channel, width, channels.size()};
  }

  const float* x;
  int64_t height;
  int64_t width;
  Divisor channels;
  const Entry* table;
  float* out;
  Divisor out_height;
  Divisor out_width;
};

struct PoolCell {
  int64_t begin;
  int64_t end;
  int64_t divisor;
};

template <int kLanes>
struct Pool {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    const auto x = images.SourceOf<kLanes>(item);
    auto results = Lanes<kLanes>::All(takes_largest ? std::numeric_limits<float>::lowest() : 0);
    SKIFF_DO_NOT_UNROLL
    for (int64_t row = x.down.begin; row < x.down.end; ++row) {
      for (int64_t column = x.across.begin; column < x.across.end; ++column) {
        const Lanes<kLanes> values = x(row, column);
        for (int i = 0; i < kLanes; ++i) {
          // As in Paddle, a NaN takes the place of the maximum so far, and gives way to the next.
          const float largest = results.of[i] > values.of[i] ? results.of[i] : values.of[i];
          results.of[i] = takes_largest ? largest : results.of[i] + values.of[i];
        }
      }
    }
    if (!takes_largest) {
      for (float& sum : results.of) sum /= static_cast<float>(x.down.divisor * x.across.divisor);
    }
    results.Store(images.out + item * kLanes);
  }

  ImageMapping<PoolCell> images;
  bool takes_largest;
};

struct ResizeSample {
  int64_t first;
  int64_t second;
  float share;
};

template <int kLanes>
struct Resize {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    using Run = Lanes<kLanes>;
    const auto x = images.SourceOf<kLanes>(item);
    const auto mix = [](Run first, const Run& second, float share) {
      for (int i = 0; i < kLanes; ++i)
        first.of[i] = first.of[i] * (1 - share) + second.of[i] * share;
      return first;
    };
    const auto widened = [&](int64_t row) {
      return mix(x(row, x.across.first), x(row, x.across.second), x.across.share);
    };
    const Run result = blends ? mix(widened(x.down.first), widened(x.down.second), x.down.share)
                              : x(x.down.first, x.across.first);
    result.Store(images.out + item * kLanes);
  }

  ImageMapping<ResizeSample> images;
  bool blends;
};

// Resamples the middle axis of [outer, size, inner].
struct BlendAlongAxis {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t outer = index;
    const int64_t within = inner.Take(outer);
    const ResamplingTap* own = taps + out_size.Take(outer) * tap_count;
    const auto term = [&](const ResamplingTap& tap) {
      return x[(outer * size + tap.index) * inner.size() + within] * static_cast<float>(tap.weight);
    };
    const bool is_outside = own[0].index == ResamplingTap::kOutside;
    float sum = is_outside ? outside : term(own[0]);
    for (int64_t i = 1; i < tap_count && !is_outside; ++i) {
      if (own[i].weight != 0) sum += term(own[i]);
    }
    out[index] = sum;
  }

  const float* x;
  int64_t size;
  Divisor inner;
  Divisor out_size;
  // `tap_count` for each index of the result's axis.
  const ResamplingTap* taps;
  int64_t tap_count;
  float outside;
  float* out;
};

// Writes [batch, channels, points].
template <int kCorners>
struct GridSample {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t plane = index;
    const int64_t point = points.Take(plane);
    int64_t image = plane;
    channels.Take(image);
    const float* coordinates = grid + (image * points.size() + point) * rules.axes;
    out[index] = rules.CornersOf<kCorners>(coordinates).Blend(x + plane * pixels);
  }

  GridRules rules;
  const float* x;
  Divisor channels;
  int64_t pixels;
  const float* grid;
  Divisor points;
  float* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_IMAGES_H_
