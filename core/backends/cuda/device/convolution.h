// Images are [batch, height, width, channels].
#ifndef SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_
#define SKIFF_CORE_BACKENDS_CUDA_DEVICE_CONVOLUTION_H_

#include "core/backends/cuda/device/ending.h"

namespace skiff::cuda {

// A window that slides along one axis. The launcher sees that every position fits in an int.
struct Slide {
  // The input index of an output's first tap, which may lie in the padding.
  SKIFF_HOST_DEVICE int Start(int index) const { return index * stride - padding; }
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

// An item is some channels of a few neighbouring pixels of a row, which share their loads. The
// items go down the image before they go across, so that a block's threads share rows too.
template <int kLanes>
struct Depthwise {
  static constexpr int kPixels = 4;
  using Run = Lanes<kLanes>;

  SKIFF_HOST_DEVICE void operator()(int64_t item) const {
    const auto channel = static_cast<int>(runs.Take(item)) * kLanes;
    const auto row = static_cast<int>(out_rows.Take(item));
    const auto column = static_cast<int>(strips.Take(item)) * kPixels;
    const int channels = static_cast<int>(runs.size()) * kLanes;

    Run sums[kPixels] = {};
    const auto add_rows = [&](const auto& add_row) {
      SKIFF_DO_NOT_UNROLL
      for (int tap = 0; tap < rows.taps; ++tap) {
        const int source = rows.Start(row) + tap * rows.dilation;
        const bool is_inside = rows.Holds(source);
        const float* pixels = x + (item * rows.input + source) * columns.input * channels + channel;
        const float* weights = filter + int64_t{tap} * columns.taps * channels + channel;
        add_row(
            [&](int step) {
              const int at = columns.Start(column) + step;
              return is_inside && columns.Holds(at) ? Run::At(pixels + int64_t{at} * channels)
                                                    : Run::All(0);
            },
            [&](int across) { return Run::At(weights + int64_t{across} * channels); });
      }
    };
    const auto is = [&](int taps, int stride) {
      return kLanes > 1 && columns.taps == taps && columns.stride == stride &&
             columns.dilation == 1;
    };
    if (is(3, 1)) {
      add_rows(KnownRow<3, 1>{sums});
    } else if (is(3, 2)) {
      add_rows(KnownRow<3, 2>{sums});
    } else if (is(5, 1)) {
      add_rows(KnownRow<5, 1>{sums});
    } else if (is(7, 1)) {
      add_rows(KnownRow<7, 1>{sums});
    } else {
      add_rows([&](const auto& pixel, const auto& weight) {
        SKIFF_DO_NOT_UNROLL
        for (int tap = 0; tap < columns.taps; ++tap) {
          for (int i = 0; i < kPixels; ++i)
            sums[i].AddProduct(pixel(i * columns.stride + tap * columns.dilation), weight(tap));
        }
      });
    }

    const int64_t first =
        ((item * rows.output + row) * columns.output + column) * channels + channel;
    SKIFF_UNROLL
    for (int i = 0; i < kPixels; ++i) {
      const int64_t offset = first + int64_t{i} * channels;
      if (column + i < columns.output) ending(sums[i], channel, offset).Store(out + offset);
    }
  }

  // Adds one row of a common filter, and reads each pixel once.
  template <int kTaps, int kStride>
  struct KnownRow {
    template <class Pixel, class Weight>
    SKIFF_HOST_DEVICE void operator()(const Pixel& pixel, const Weight& weight) const {
      constexpr int kSpan = (kPixels - 1) * kStride + kTaps;
      Run pixels[kSpan];
      SKIFF_UNROLL
      for (int step = 0; step < kSpan; ++step) pixels[step] = pixel(step);
      SKIFF_UNROLL
      for (int tap = 0; tap < kTaps; ++tap) {
        const Run weights = weight(tap);
        for (int i = 0; i < kPixels; ++i) sums[i].AddProduct(pixels[i * kStride + tap], weights);
      }
    }

    Run (&sums)[kPixels];
  };

  Slide rows;
  Slide columns;
  // How many items there are along the channels, down the result and across it.
  Divisor runs;
  Divisor out_rows;
  Divisor strips;
  const float* x;
  // [filter rows, filter columns, channels].
  const float* filter;
  Ending ending;
  float* out;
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
