#include "resample.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace skiff::vision {
namespace {

// For each pixel along one axis of a scaled picture, the source's pixels that make it. Each counts
// by how much of it lies under a window of at least one pixel, so enlarging is bilinear.
class Taps {
 public:
  Taps(double scale, int from, int to) {
    const double window = std::max(1 / scale, 1.0);
    count_ = static_cast<int>(std::ceil(window)) + 1;
    for (int pixel = from; pixel < to; ++pixel) {
      const double start = (pixel + 0.5) / scale - window / 2;
      firsts_.push_back(static_cast<int>(std::floor(start)));
      for (int source = firsts_.back(); source < firsts_.back() + count_; ++source) {
        const double under = std::min(source + 1.0, start + window) - std::max(1.0 * source, start);
        weights_.push_back(static_cast<float>(std::max(under, 0.0) / window));
      }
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

// A place in a picture, in 2^-32 pixels from the middle of the top left one.
struct FinePoint {
  static FinePoint Of(Vec point) {
    return {std::llround(point.x * 0x1p32), std::llround(point.y * 0x1p32)};
  }
  FinePoint After(FinePoint step, int count) const {
    return {x + step.x * count, y + step.y * count};
  }

  int64_t x;
  int64_t y;
};

// Sums samples of a picture, each taken between the four nearest pixels.
template <int kChannels>
class Sampler {
 public:
  // A sum is in 2^-kFractionBits levels, which leaves room for 16 samples.
  static constexpr int kFractionBits = 18;
  using Sums = std::array<int, kChannels>;

  explicit Sampler(const Picture& picture) : picture_(picture) {}

  void Add(FinePoint point, Sums& sums) {
    constexpr int kShareBits = kFractionBits / 2;
    const auto left = static_cast<int>(point.x >> 32);
    const auto top = static_cast<int>(point.y >> 32);
    const auto mix = [](int a, int b, int64_t place) {
      const auto share = static_cast<int>(static_cast<uint32_t>(place) >> (32 - kShareBits));
      return (a << kShareBits) + (b - a) * share;
    };
    const auto add = [&](const auto& level) {
      const auto channel = [&](int c) {
        sums[c] += mix(mix(level(left, top, c), level(left + 1, top, c), point.x),
                       mix(level(left, top + 1, c), level(left + 1, top + 1, c), point.x), point.y);
      };
      [&]<int... c>(std::integer_sequence<int, c...>) {
        (channel(c), ...);
      }(std::make_integer_sequence<int, kChannels>());
    };
    if (left >= 0 && top >= 0 && Holds(left + 1, top + 1))
      return add([&](int x, int y, int c) { return picture_.Level(x, y, c); });
    if (!outside_) outside_ = picture_.MedianColor();
    add([&](int x, int y, int c) {
      return Holds(x, y) ? picture_.Level(x, y, c) : (*outside_)[c];
    });
  }

 private:
  bool Holds(int x, int y) const {
    return x >= 0 && y >= 0 && x < picture_.width() && y < picture_.height();
  }

  const Picture picture_;
  std::optional<std::array<uint8_t, 3>> outside_;
};

template <int kChannels>
[[gnu::flatten]] Picture CutChannels(const Picture& picture, const Box& box, int width,
                                     int height) {
  // A pixel that covers several is the mean of a grid of samples.
  const auto samples = [](double pixels) {
    return static_cast<int>(std::clamp(pixels + 0.5, 1.0, 4.0));
  };
  const int columns = samples(box.length / width);
  const int rows = samples(box.height / height);
  const Vec right = box.along * (box.length / width / columns);
  const Vec down = box.along.turned() * (box.height / height / rows);
  // Half of a share's last bit is added, so that its truncation rounds.
  constexpr double kOrigin = 0x1p-10 - 0.5;
  const Vec first = box.corners()[0] + (right + down) * 0.5 + Vec{kOrigin, kOrigin};
  const FinePoint start = FinePoint::Of(first);
  const FinePoint across = FinePoint::Of(right);
  const FinePoint below = FinePoint::Of(down);
  const int whole = columns * rows << Sampler<kChannels>::kFractionBits;
  const int64_t share = (int64_t{1} << 48) / whole + 1;

  Sampler<kChannels> sampler(picture);
  Picture cut(width, height, kChannels);
  for (int y = 0; y < height; ++y) {
    uint8_t* to = cut.mutable_row(y);
    for (int x = 0; x < width; ++x) {
      typename Sampler<kChannels>::Sums sums = {};
      for (int v = y * rows; v < (y + 1) * rows; ++v) {
        for (int u = x * columns; u < (x + 1) * columns; ++u)
          sampler.Add(start.After(below, v).After(across, u), sums);
      }
      for (const int sum : sums) *to++ = static_cast<uint8_t>((sum + whole / 2) * share >> 48);
    }
  }
  return cut;
}

}  // namespace

Picture Scaled(const Picture& picture, double scale, Rect part) {
  const Taps columns(scale, part.left, part.right);
  const Taps rows(scale, part.top, part.bottom);
  const int channels = picture.channels();
  const std::array<uint8_t, 3> outside = picture.MedianColor();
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

Picture Cut(const Picture& picture, const Box& box, int width, int height) {
  return picture.channels() == 1 ? CutChannels<1>(picture, box, width, height)
                                 : CutChannels<3>(picture, box, width, height);
}

Tensor AsInput(const Picture& picture, const Normalization& normalization, int width) {
  Tensor input = Tensor::Allocate(DataType::kFloat32, {1, 3, picture.height(), width});
  float* to = input.mutable_values<float>().data();
  for (int c = 0; c < 3; ++c) {
    const auto gain = static_cast<float>(normalization.scale / normalization.deviation[c]);
    const auto bias = static_cast<float>(-normalization.mean[c] / normalization.deviation[c]);
    const int channel = normalization.is_bgr ? 2 - c : c;
    for (int y = 0; y < picture.height(); ++y, to += width) {
      for (int x = 0; x < picture.width(); ++x) to[x] = picture.Level(x, y, channel) * gain + bias;
    }
  }
  return input;
}

}  // namespace skiff::vision
