// How a pipeline resamples a picture. The host and a GPU get the same bytes from these, to the bit.
#ifndef SKIFF_CORE_BASE_PIXEL_SAMPLING_H_
#define SKIFF_CORE_BASE_PIXEL_SAMPLING_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "host_device.h"

namespace skiff {

using Levels = std::array<uint8_t, 3>;

// Grey or RGB pixels, in any order in memory.
struct PixelGrid {
  SKIFF_HOST_DEVICE bool Holds(int64_t x, int64_t y) const {
    return x >= 0 && y >= 0 && x < width && y < height;
  }
  SKIFF_HOST_DEVICE uint8_t Inside(int64_t x, int64_t y, int channel) const {
    return origin[y * down + x * right + channel * channel_step];
  }
  SKIFF_HOST_DEVICE uint8_t Anywhere(int64_t x, int64_t y, int channel) const {
    return Holds(x, y) ? Inside(x, y, channel) : outside[channel];
  }

  // The red of the top left pixel, and the bytes from one pixel, row and channel to the next.
  const uint8_t* origin;
  int64_t right;
  int64_t down;
  int64_t channel_step;
  int64_t width;
  int64_t height;
  // The colour of all that lies beyond the edges.
  Levels outside;
};

// A box at any angle, made upright. Each of its pixels is the mean of a small grid of samples, each
// taken between the four nearest pixels. It is all int64s, so that a tensor can hold it.
struct BoxSampling {
  static constexpr int kMostSamples = 4;
  // A sample weighs pixels in 2^-kShareBits along each axis, which leaves an int room for them all.
  static constexpr int kShareBits = 9;
  static constexpr int kWhole = 1 << kShareBits;

  // A place along an axis, in 2^-32 pixels from the middle of the first.
  struct Place {
    SKIFF_HOST_DEVICE int64_t pixel() const { return static_cast<int64_t>(fine) >> 32; }
    // The weight of the pixel after that one.
    SKIFF_HOST_DEVICE int share() const { return static_cast<uint32_t>(fine) >> (32 - kShareBits); }

    uint64_t fine;
  };

  // The places of the samples along one axis of the picture.
  struct Axis {
    SKIFF_HOST_DEVICE Place At(uint64_t column, uint64_t row) const {
      return {start + column * across + row * below};
    }

    uint64_t start;
    uint64_t across;
    uint64_t below;
  };

  SKIFF_HOST_DEVICE int samples_across() const { return Limited(columns); }
  SKIFF_HOST_DEVICE int samples_down() const { return Limited(rows); }
  SKIFF_HOST_DEVICE static int Limited(int64_t samples) {
    return samples < 1 ? 1 : samples > kMostSamples ? kMostSamples : static_cast<int>(samples);
  }

  // The level of a pixel whose samples have that sum.
  SKIFF_HOST_DEVICE uint8_t MeanOf(int sum) const {
    const int count = samples_across() * samples_down();
    // The reciprocal is exact for such small numbers, and a loop works it out once.
    const int levels = (sum + count * kWhole * kWhole / 2) >> 2 * kShareBits;
    return static_cast<uint8_t>(levels * ((1 << 20) / count + 1) >> 20);
  }

  // In 2^-18 levels. `level` takes a pixel's column, row and channel.
  template <class Level>
  SKIFF_HOST_DEVICE static int Sample(const Level& level, Place column, Place row, int channel) {
    const auto along = [&](int64_t y) {
      return Mix(level(column.pixel(), y, channel), level(column.pixel() + 1, y, channel), column);
    };
    return Mix(along(row.pixel()), along(row.pixel() + 1), row);
  }
  SKIFF_HOST_DEVICE static int Mix(int a, int b, Place at) {
    return a * kWhole + (b - a) * at.share();
  }

  template <int kChannels>
  SKIFF_HOST_DEVICE Levels At(const PixelGrid& grid, int x, int y) const {
    int sums[kChannels] = {};
    for (int v = y * samples_down(); v < (y + 1) * samples_down(); ++v) {
      for (int u = x * samples_across(); u < (x + 1) * samples_across(); ++u) {
        const Place column = horizontal.At(u, v);
        const Place row = vertical.At(u, v);
        const int64_t left = column.pixel();
        const int64_t top = row.pixel();
        const auto add = [&](const auto& level) {
          for (int c = 0; c < kChannels; ++c) sums[c] += Sample(level, column, row, c);
        };
        if (left >= 0 && top >= 0 && grid.Holds(left + 1, top + 1)) {
          add([&](int64_t i, int64_t j, int c) { return grid.Inside(i, j, c); });
        } else {
          add([&](int64_t i, int64_t j, int c) { return grid.Anywhere(i, j, c); });
        }
      }
    }
    Levels levels = {};
    for (int c = 0; c < kChannels; ++c) levels[c] = MeanOf(sums[c]);
    return levels;
  }
  SKIFF_HOST_DEVICE bool Covers(int x) const { return x < width; }

  Axis horizontal;
  Axis vertical;
  // The size of each pixel's grid of samples.
  int64_t columns;
  int64_t rows;
  // Of the result, in pixels.
  int64_t width;
};

// A part of a picture at another scale. A pixel counts by how much of it lies under a window of at
// least one pixel, so shrinking takes the mean of all, and enlarging is bilinear. It is all
// doubles.
struct AreaSampling {
  // No pipeline shrinks a picture more, and this bounds the time of a pixel.
  static constexpr double kWidestWindow = 0x1p12;

  // The source's pixels that make one of the result's, along one axis.
  struct Window {
    SKIFF_HOST_DEVICE int64_t first() const { return static_cast<int64_t>(std::floor(start)); }
    SKIFF_HOST_DEVICE int count() const { return static_cast<int>(std::ceil(size)) + 1; }
    SKIFF_HOST_DEVICE float WeightOf(int64_t source) const {
      const auto from = static_cast<double>(source);
      const double under = std::min(from + 1, start + size) - std::max(from, start);
      return static_cast<float>(under > 0 ? under / size : 0);
    }

    double start;
    double size;
  };

  SKIFF_HOST_DEVICE Window WindowAt(double pixel) const {
    const double size = !(scale < 1) ? 1 : scale * kWidestWindow > 1 ? 1 / scale : kWidestWindow;
    const double start = (pixel + 0.5) / scale - size / 2;
    return {std::abs(start) < 0x1p60 ? start : -kWidestWindow, size};
  }

  // The sums go down each column first, and then across.
  template <int kChannels>
  SKIFF_HOST_DEVICE Levels At(const PixelGrid& grid, int x, int y) const {
    const Window across = WindowAt(left + x);
    const Window down = WindowAt(top + y);
    float totals[kChannels];
    for (float& total : totals) total = 0.5F;  // So that truncation rounds.
    for (int64_t i = across.first(); i < across.first() + across.count(); ++i) {
      float sums[kChannels] = {};
      for (int64_t j = down.first(); j < down.first() + down.count(); ++j) {
        const float weight = down.WeightOf(j);
        for (int c = 0; c < kChannels; ++c)
          sums[c] += RoundedProduct<float>(weight, grid.Anywhere(i, j, c));
      }
      const bool is_beside = i < 0 || i >= grid.width;
      const float weight = across.WeightOf(i);
      for (int c = 0; c < kChannels; ++c)
        totals[c] += RoundedProduct<float>(weight, is_beside ? grid.outside[c] : sums[c]);
    }
    Levels levels = {};
    for (int c = 0; c < kChannels; ++c) levels[c] = static_cast<uint8_t>(totals[c]);
    return levels;
  }
  SKIFF_HOST_DEVICE bool Covers(int) const { return true; }

  double scale;
  // Where the part starts, in the scaled picture.
  double left;
  double top;
};

// Makes a model's input, [3, height, width], of samples of a picture.
struct PictureInput {
  // Writes one pixel. One that the sampling does not cover is zero.
  template <class Sampling>
  SKIFF_HOST_DEVICE void Write(const Sampling& sampling, int x, int y, int64_t width,
                               int64_t height, float* input) const {
    const bool is_grey = grid.channel_step == 0;
    const bool is_covered = sampling.Covers(x);
    const Levels levels = !is_covered ? Levels()
                          : is_grey   ? sampling.template At<1>(grid, x, y)
                                      : sampling.template At<3>(grid, x, y);
    for (int c = 0; c < 3; ++c) {
      const float level = is_grey ? levels[0] : is_bgr ? levels[2 - c] : levels[c];
      input[(c * height + y) * width + x] =
          is_covered ? RoundedProduct(level, gain[c]) + bias[c] : 0;
    }
  }

  PixelGrid grid;
  bool is_bgr;
  // In the order of the model's channels.
  float gain[3];
  float bias[3];
};

}  // namespace skiff

#endif  // SKIFF_CORE_BASE_PIXEL_SAMPLING_H_
