// Pooling and resizing. The host works out each axis's geometry, as it does for the CPU.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_IMAGES_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_IMAGES_H_

#include <limits>

#include "core/backends/cuda/device/convolution.h"

namespace skiff::cuda {

// From [count, height, width, channels] to the same with another height and width. `table` has an
// entry for each output row, and then for each output column.
template <class Entry>
struct Resampling {
  struct Source {
    SKIFF_HOST_DEVICE float operator()(int64_t row, int64_t column) const {
      return plane[(row * width + column) * channels];
    }

    const Entry& down;
    const Entry& across;
    const float* plane;
    int64_t width;
    int64_t channels;
  };

  SKIFF_HOST_DEVICE Source SourceOf(int64_t index) const {
    const int64_t channel = TakeCoordinate(index, channels);
    const Pixel pixel = Pixel::Of(index, out_height, out_width);
    return {table[pixel.row], table[out_height + pixel.column],
            x + pixel.image * height * width * channels + channel, width, channels};
  }

  const float* x;
  int64_t height;
  int64_t width;
  int64_t channels;
  const Entry* table;
  float* out;
  int64_t out_height;
  int64_t out_width;
};

struct Pool {
  struct Entry {
    int64_t begin;
    int64_t end;
    int64_t divisor;
  };

  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const auto x = images.SourceOf(index);
    float result = takes_largest ? std::numeric_limits<float>::lowest() : 0;
    for (int64_t row = x.down.begin; row < x.down.end; ++row) {
      for (int64_t column = x.across.begin; column < x.across.end; ++column) {
        const float value = x(row, column);
        // As in Paddle, a NaN takes the place of the maximum so far, and gives way to the next
        // value.
        result = takes_largest ? (result > value ? result : value) : result + value;
      }
    }
    images.out[index] =
        takes_largest ? result : result / static_cast<float>(x.down.divisor * x.across.divisor);
  }

  Resampling<Entry> images;
  bool takes_largest;
};

struct Resize {
  struct Entry {
    int64_t first;
    int64_t second;
    float share;
  };

  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const auto x = images.SourceOf(index);
    const auto widened = [&](int64_t row) {
      return x(row, x.across.first) * (1 - x.across.share) +
             x(row, x.across.second) * x.across.share;
    };
    images.out[index] =
        blends ? widened(x.down.first) * (1 - x.down.share) + widened(x.down.second) * x.down.share
               : x(x.down.first, x.across.first);
  }

  Resampling<Entry> images;
  bool blends;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_IMAGES_H_
