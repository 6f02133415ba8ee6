#include "resample.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace skiff::vision {
namespace {

// AreaSampling's windows, for each pixel along one axis of a scaled picture.
class Taps {
 public:
  Taps(double scale, int from, int to) {
    const AreaSampling sampling{scale, 0, 0};
    count_ = sampling.WindowAt(from).count();
    for (int pixel = from; pixel < to; ++pixel) {
      const AreaSampling::Window window = sampling.WindowAt(pixel);
      firsts_.push_back(static_cast<int>(window.first()));
      for (int i = 0; i < count_; ++i) weights_.push_back(window.WeightOf(firsts_.back() + i));
    }
  }

  int begin() const { return firsts_.front(); }
  int end() const { return firsts_.back() + count_; }
  int first(int pixel) const { return firsts_[pixel]; }
  std::span<const float> weights(int pixel) const {
    return std::span(weights_).subspan(int64_t{pixel} * count_, count_);
  }

 private:
  int count_;
  std::vector<int> firsts_;
  std::vector<float> weights_;
};

void AddWeighted(const uint8_t* __restrict levels, float weight, std::span<float> sums) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += weight * levels[i];
}

// The pixels that the samples of a cut can touch, if they all lie within the picture.
std::optional<Rect> ReachOf(const BoxSampling& sampling, int height, const Picture& picture) {
  const auto reach = [&](const BoxSampling::Axis& axis) {
    const int64_t u = sampling.width * sampling.columns - 1;
    const int64_t v = height * sampling.rows - 1;
    return std::minmax({axis.At(0, 0).pixel(), axis.At(u, 0).pixel(), axis.At(0, v).pixel(),
                        axis.At(u, v).pixel()});
  };
  const auto [left, right] = reach(sampling.horizontal);
  const auto [top, bottom] = reach(sampling.vertical);
  if (!picture.grid().Holds(left, top) || !picture.grid().Holds(right + 1, bottom + 1))
    return std::nullopt;
  return Rect{static_cast<int>(left), static_cast<int>(top), static_cast<int>(right + 2),
              static_cast<int>(bottom + 2)};
}

void AddRows(const uint8_t* __restrict above, const uint8_t* __restrict below, int16_t share,
             std::span<int> sums) {
  const auto rest = static_cast<int16_t>(BoxSampling::kWhole - share);
  for (size_t i = 0; i < sums.size(); ++i)
    sums[i] += int16_t{above[i]} * rest + int16_t{below[i]} * share;
}

// The samples of a level box lie in rows and columns, so whole rows can be mixed first. The sums
// are of integers, and come out the same.
template <int kChannels>
void CutLevel(const Picture& picture, const BoxSampling& sampling, Rect reach, const Picture& cut) {
  std::vector<int> mixed(int64_t{reach.width()} * kChannels);
  std::vector<uint8_t> spare(2 * mixed.size());
  const int columns = sampling.samples_across();
  const int width = cut.width();
  for (int y = 0, v = 0; y < cut.height(); ++y) {
    std::ranges::fill(mixed, 0);
    for (; v < (y + 1) * sampling.samples_down(); ++v) {
      const BoxSampling::Place place = sampling.vertical.At(0, v);
      const auto row = [&](int below) {
        return picture.Row(static_cast<int>(place.pixel()) + below, reach.left, reach.width(),
                           &spare[below * mixed.size()]);
      };
      AddRows(row(0), row(1), static_cast<int16_t>(place.share()), mixed);
    }
    const BoxSampling own = sampling;  // The compiler cannot tell that `to` leaves the other alone.
    const int* sources = mixed.data();
    uint8_t* to = cut.mutable_row(y);
    for (int x = 0; x < width; ++x) {
      int sums[kChannels] = {};
      for (int u = x * columns; u < (x + 1) * columns; ++u) {
        const BoxSampling::Place place = own.horizontal.At(u, 0);
        const int* left = sources + (place.pixel() - reach.left) * kChannels;
        for (int c = 0; c < kChannels; ++c)
          sums[c] +=
              left[c] * BoxSampling::kWhole + (left[kChannels + c] - left[c]) * place.share();
      }
      for (const int sum : sums) *to++ = own.MeanOf(sum);
    }
  }
}

// The usual leaning line has one sample to a pixel, and lies within the picture.
template <int kChannels>
void CutLeaning(const PixelGrid grid, const BoxSampling sampling, const Picture& cut) {
  const int width = cut.width();
  for (int y = 0; y < cut.height(); ++y) {
    uint8_t* to = cut.mutable_row(y);
    for (int x = 0; x < width; ++x) {
      const BoxSampling::Place column = sampling.horizontal.At(x, y);
      const BoxSampling::Place row = sampling.vertical.At(x, y);
      const auto level = [&](int64_t i, int64_t j, int c) { return grid.Inside(i, j, c); };
      for (int c = 0; c < kChannels; ++c) {
        constexpr int kBits = 2 * BoxSampling::kShareBits;
        *to++ = (BoxSampling::Sample(level, column, row, c) + (1 << (kBits - 1))) >> kBits;
      }
    }
  }
}

template <int kChannels>
[[gnu::flatten]] Picture CutChannels(const Picture& picture, const BoxSampling sampling,
                                     int height) {
  const auto width = static_cast<int>(sampling.width);
  Picture cut(width, height, kChannels);
  const std::optional<Rect> reach = ReachOf(sampling, height, picture);
  // To mix whole rows is a waste where the samples leave most of their pixels out.
  if (reach && sampling.horizontal.below == 0 && sampling.vertical.across == 0 &&
      reach->width() <= 4 * width * sampling.columns) {
    CutLevel<kChannels>(picture, sampling, *reach, cut);
    return cut;
  }
  PixelGrid grid = picture.grid();
  if (reach && sampling.columns == 1 && sampling.rows == 1) {
    CutLeaning<kChannels>(grid, sampling, cut);
    return cut;
  }
  if (!reach) grid.outside = picture.MedianColor();
  for (int y = 0; y < height; ++y) {
    uint8_t* to = cut.mutable_row(y);
    for (int x = 0; x < width; ++x)
      to = std::copy_n(sampling.At<kChannels>(grid, x, y).begin(), kChannels, to);
  }
  return cut;
}

}  // namespace

Picture Scaled(const Picture& picture, double scale, Rect part) {
  const Taps columns(scale, part.left, part.right);
  const Taps rows(scale, part.top, part.bottom);
  const int channels = picture.channels();
  const Levels outside = picture.MedianColor();
  // One row of the result at the source's width, and the part of it that is in the picture.
  std::vector<float> sums(int64_t{columns.end() - columns.begin()} * channels);
  const int left = std::clamp(0, columns.begin(), columns.end());
  const int count = std::clamp(picture.width(), left, columns.end()) - left;
  const auto inner = std::span(sums).subspan((left - columns.begin()) * channels, count * channels);
  std::vector<uint8_t> spare(inner.size());
  std::vector<uint8_t> blank(sums.size());
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = blank[i] = outside[i % channels];

  // The pixels are a tensor's, because other threads can reuse that memory once it is free.
  Picture scaled(Tensor::Allocate(DataType::kUint8, {part.height(), part.width(), channels}));
  for (int y = 0; y < part.height(); ++y) {
    std::ranges::fill(inner, 0);
    for (int source = rows.first(y); const float weight : rows.weights(y)) {
      const bool is_inside = source >= 0 && source < picture.height() && count > 0;
      if (weight > 0)
        AddWeighted(is_inside ? picture.Row(source, left, count, spare.data()) : blank.data(),
                    weight, inner);
      ++source;
    }
    uint8_t* to = scaled.mutable_row(y);
    for (int x = 0; x < part.width(); ++x) {
      for (int c = 0; c < channels; ++c) {
        float level = 0.5F;  // So that truncation rounds.
        int64_t from = int64_t{columns.first(x) - columns.begin()} * channels + c;
        for (const float weight : columns.weights(x))
          level += weight * sums[std::exchange(from, from + channels)];
        *to++ = static_cast<uint8_t>(level);
      }
    }
  }
  return scaled;
}

BoxSampling SamplingOf(const Box& box, int width, int height) {
  const auto samples = [](double pixels) {
    return static_cast<int>(std::clamp<double>(pixels + 0.5, 1, BoxSampling::kMostSamples));
  };
  const int columns = samples(box.length / width);
  const int rows = samples(box.height / height);
  const Vec right = box.along * (box.length / width / columns);
  const Vec down = box.along.turned() * (box.height / height / rows);
  // Half of a share's last bit is added, so that its truncation rounds.
  constexpr double kOrigin = 0.5 / BoxSampling::kWhole - 0.5;
  const Vec first = box.corners()[0] + (right + down) * 0.5 + Vec{kOrigin, kOrigin};
  const auto axis = [&](double Vec::* coordinate) {
    const auto fine = [&](Vec vec) -> uint64_t { return std::llround(vec.*coordinate * 0x1p32); };
    return BoxSampling::Axis{fine(first), fine(right), fine(down)};
  };
  return {axis(&Vec::x), axis(&Vec::y), columns, rows, width};
}

Picture Cut(const Picture& picture, const Box& box, int width, int height) {
  const BoxSampling sampling = SamplingOf(box, width, height);
  return picture.channels() == 1 ? CutChannels<1>(picture, sampling, height)
                                 : CutChannels<3>(picture, sampling, height);
}

Tensor AsInput(const Picture& picture, const Normalization& normalization, int width) {
  Tensor input = Tensor::Allocate(DataType::kFloat32, {1, 3, picture.height(), width});
  float* to = input.mutable_values<float>().data();
  for (int c = 0; c < 3; ++c) {
    const float gain = normalization.gain(c);
    const float bias = normalization.bias(c);
    const int channel = normalization.is_bgr ? 2 - c : c;
    for (int y = 0; y < picture.height(); ++y, to += width) {
      for (int x = 0; x < picture.width(); ++x) to[x] = picture.Level(x, y, channel) * gain + bias;
    }
  }
  return input;
}

}  // namespace skiff::vision
