// Images are [batch, height, width, channels].
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_

#include "core/backends/cuda/device/ending.h"

namespace skiff::cuda {

// A window that slides along one axis. The launcher sees that every position fits in an int.
struct Slide {
  // The input index that a tap brings to output `index`, which may lie in the padding.
  SKIFF_HOST_DEVICE int Source(int index, int tap) const {
    return index * stride - padding + tap * dilation;
  }
  SKIFF_HOST_DEVICE bool Holds(int source) const {
    return static_cast<unsigned>(source) < static_cast<unsigned>(input);
  }

  int input = 1;
  int output = 1;
  int taps = 1;
  int stride = 1;
  int dilation = 1;
  int padding = 0;
};

// An item is a run of one pixel's channels.
template <int kLanes>
struct Depthwise {
  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    using Run = Lanes<kLanes>;
    const int64_t offset = item * kLanes;
    int64_t image = offset;
    const int64_t channel = channels.Take(image);
    const auto column = static_cast<int>(out_width.Take(image));
    const auto row = static_cast<int>(out_height.Take(image));
    Run sums = {};
    for (int down = 0; down < rows.taps; ++down) {
      const int y = rows.Source(row, down);
      for (int across = 0; rows.Holds(y) && across < columns.taps; ++across) {
        const int at = columns.Source(column, across);
        if (!columns.Holds(at)) continue;
        const int64_t pixel = (image * rows.input + y) * columns.input + at;
        const int64_t tap = int64_t{down} * columns.taps + across;
        sums.AddProduct(Run::At(x + pixel * channels.size() + channel),
                        Run::At(filter + tap * channels.size() + channel));
      }
    }
    ending(sums, channel, offset).Store(out + offset);
  }

  Slide rows;
  Slide columns;
  Divisor channels;
  const float* x;
  // [filter rows, filter columns, channels].
  const float* filter;
  Ending ending;
  float* out;
  Divisor out_width = columns.output;
  Divisor out_height = rows.output;
};

// Ends a transposed convolution, from the products [input pixels, output channels, taps].
struct Col2im {
  struct Axis {
    // Calls `visit(source, tap)` for each input index that a tap brings to output `index`.
    template <class Visit>
    SKIFF_HOST_DEVICE void ForEachSource(int index, const Visit& visit) const {
      SKIFF_DO_NOT_UNROLL
      for (int tap = 0; tap < slide.taps; ++tap) {
        int source = index + slide.padding - tap * slide.dilation;
        if (source >= 0 && stride.Take(source) == 0 && source < slide.input) visit(source, tap);
      }
    }

    Slide slide;
    Divisor stride = slide.stride;
    Divisor output = slide.output;
  };

  SKIFF_HOST_DEVICE void operator()(int64_t index) const {
    int64_t image = index;
    const int64_t channel = channels.Take(image);
    const auto column = static_cast<int>(columns.output.Take(image));
    const auto row = static_cast<int>(rows.output.Take(image));
    Lanes<1> sum = {};
    rows.ForEachSource(row, [&](int source_row, int down) {
      columns.ForEachSource(column, [&](int source_column, int across) {
        const int64_t pixel =
            (image * rows.slide.input + source_row) * columns.slide.input + source_column;
        const int64_t filter_row = (pixel * channels.size() + channel) * rows.slide.taps + down;
        sum.of[0] += products[filter_row * columns.slide.taps + across];
      });
    });
    ending(sum, channel, index).Store(out + index);
  }

  Axis rows;
  Axis columns;
  Divisor channels;
  const float* products;
  Ending ending;
  float* out;
};

}  // namespace skiff::cuda

#endif  // SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_
