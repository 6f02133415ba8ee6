// Images are [batch, height, width, channels], and filters lie as Paddle stores them.
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_

#include "core/backends/cuda/device/walk.h"

namespace skiff::cuda {

struct Pixel {
  // Splits an index into [batch, height, width].
  SKIFF_HOST_DEVICE static Pixel Of(int64_t index, int64_t height, int64_t width) {
    const int64_t column = TakeCoordinate(index, width);
    const int64_t row = TakeCoordinate(index, height);
    return {index, row, column};
  }

  int64_t image;
  int64_t row;
  int64_t column;
};

// A window that slides along one axis.
struct Slide {
  // The input index that tap `tap` brings to output `index`, or -1.
  SKIFF_HOST_DEVICE int64_t Source(int64_t index, int64_t tap) const {
    const int64_t source = index * stride - padding + tap * dilation;
    return source >= 0 && source < input ? source : -1;
  }
  // The same for a transposed convolution.
  SKIFF_HOST_DEVICE int64_t SpreadSource(int64_t index, int64_t tap) const {
    int64_t source = index + padding - tap * dilation;
    return source >= 0 && TakeCoordinate(source, stride) == 0 && source < input ? source : -1;
  }

  int64_t input;
  int64_t output;
  int64_t taps;
  int64_t stride;
  int64_t dilation;
  int64_t padding;
};

// Writes [output pixels from `first_pixel` on, channels, filter rows, filter columns].
struct Im2col {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t rest = index;
    const int64_t across = TakeCoordinate(rest, columns.taps);
    const int64_t down = TakeCoordinate(rest, rows.taps);
    const int64_t channel = TakeCoordinate(rest, channels);
    const Pixel pixel = Pixel::Of(first_pixel + rest, rows.output, columns.output);
    const int64_t row = rows.Source(pixel.row, down);
    const int64_t column = columns.Source(pixel.column, across);
    const int64_t source = (pixel.image * rows.input + row) * columns.input + column;
    patches[index] = row < 0 || column < 0 ? 0 : x[source * channels + channel];
  }

  Slide rows;
  Slide columns;
  int64_t channels;
  const float* x;
  int64_t first_pixel;
  float* patches;
};

// Adds up the taps that reach each output element. `term(source pixel, channel, tap)` gives one.
template <bool kSpread, class Term>
SKIFF_HOST_DEVICE float SumOfTaps(int64_t index, const Slide& rows, const Slide& columns,
                                  int64_t channels, const Term& term) {
  const int64_t channel = TakeCoordinate(index, channels);
  const Pixel pixel = Pixel::Of(index, rows.output, columns.output);
  float sum = 0;
  for (int64_t down = 0; down < rows.taps; ++down) {
    const int64_t row = kSpread ? rows.SpreadSource(pixel.row, down) : rows.Source(pixel.row, down);
    for (int64_t across = 0; row >= 0 && across < columns.taps; ++across) {
      const int64_t column = kSpread ? columns.SpreadSource(pixel.column, across)
                                     : columns.Source(pixel.column, across);
      if (column < 0) continue;
      sum += term((pixel.image * rows.input + row) * columns.input + column, channel,
                  down * columns.taps + across);
    }
  }
  return sum;
}

struct Depthwise {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const int64_t taps = rows.taps * columns.taps;
    out[index] = SumOfTaps<false>(
        index, rows, columns, channels, [&](int64_t pixel, int64_t channel, int64_t tap) {
          return x[pixel * channels + channel] * filter[channel * taps + tap];
        });
  }

  Slide rows;
  Slide columns;
  int64_t channels;
  const float* x;
  const float* filter;
  float* out;
};

// Ends a transposed convolution, from [input pixels, output channels, taps].
struct Col2im {
  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    const int64_t taps = rows.taps * columns.taps;
    out[index] = SumOfTaps<true>(index, rows, columns, channels,
                                 [&](int64_t pixel, int64_t channel, int64_t tap) {
                                   return products[(pixel * channels + channel) * taps + tap];
                                 });
  }

  Slide rows;
  Slide columns;
  int64_t channels;
  const float* products;
  float* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_
