#include "resample.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace skiff::ocr {
namespace {

constexpr int kChannels = Picture::kChannels;

// A place between two neighbouring pixels.
struct Between {
  int first;
  int second;
  float share_of_second;
};

Between Locate(int index, int count, int source_count) {
  const double place =
      std::clamp((index + 0.5) * source_count / count - 0.5, 0.0, source_count - 1.0);
  const int first = static_cast<int>(place);
  return {first, std::min(first + 1, source_count - 1), static_cast<float>(place - first)};
}

uint8_t ToByte(float value) { return static_cast<uint8_t>(std::clamp(value + 0.5F, 0.0F, 255.0F)); }

// The four pixels around a place, and their weights.
struct CubicTaps {
  CubicTaps(double place, int count) {
    constexpr float kSharpness = -0.75F;
    const double whole = std::floor(place);
    const auto t = static_cast<float>(place - whole);
    const auto near = [](float d) { return ((kSharpness + 2) * d - (kSharpness + 3)) * d * d + 1; };
    const auto far = [](float d) { return kSharpness * d * (1 - d) * (1 - d); };
    weights = {far(t), near(t), near(1 - t), far(1 - t)};
    for (int i = 0; i < 4; ++i)
      indices[i] = std::clamp(static_cast<int>(whole) - 1 + i, 0, count - 1);
  }

  std::array<int, 4> indices;
  std::array<float, 4> weights;
};

void SampleCubic(const Picture& picture, Vec place, uint8_t* pixel) {
  const CubicTaps across(place.x, picture.width());
  const CubicTaps down(place.y, picture.height());
  std::array<float, kChannels> sums = {};
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const uint8_t* source = picture.at(across.indices[j], down.indices[i]);
      const float weight = down.weights[i] * across.weights[j];
      sums = {sums[0] + weight * source[0], sums[1] + weight * source[1],
              sums[2] + weight * source[2]};
    }
  }
  std::ranges::transform(sums, pixel, ToByte);
}

}  // namespace

Picture Resized(const Picture& picture, int width, int height) {
  if (width == picture.width() && height == picture.height()) return picture;
  std::vector<Between> columns(width);
  for (int x = 0; x < width; ++x) columns[x] = Locate(x, width, picture.width());
  std::vector<float> blend(int64_t{picture.width()} * kChannels);
  Picture resized(width, height);
  uint8_t* to = resized.at(0, 0);
  for (int y = 0; y < height; ++y) {
    const Between row = Locate(y, height, picture.height());
    const uint8_t* above = picture.at(0, row.first);
    const uint8_t* below = picture.at(0, row.second);
    for (size_t i = 0; i < blend.size(); ++i)
      blend[i] = above[i] + row.share_of_second * (below[i] - above[i]);
    for (const auto [first, second, share] : columns) {
      const float* left = &blend[first * kChannels];
      const float* right = &blend[second * kChannels];
      for (int c = 0; c < kChannels; ++c) *to++ = ToByte(left[c] + share * (right[c] - left[c]));
    }
  }
  return resized;
}

Picture Crop(const Picture& picture, const Quad& quad) {
  const auto [top_left, top_right, bottom_right, bottom_left] = quad.corners;
  const Quad opposite = quad.From(2);
  Picture crop(static_cast<int>(std::max(quad.width(), opposite.width())),
               static_cast<int>(std::max(quad.height(), opposite.height())));
  const Vec size{static_cast<double>(crop.width()), static_cast<double>(crop.height())};
  const bool is_upright = top_right == top_left + Vec{size.x, 0} &&
                          bottom_right == top_left + size &&
                          bottom_left == top_left + Vec{0, size.y};
  for (int y = 0; y < crop.height(); ++y) {
    if (is_upright) {
      std::memcpy(crop.at(0, y),
                  picture.at(static_cast<int>(top_left.x), static_cast<int>(top_left.y) + y),
                  size_t{kChannels} * crop.width());
      continue;
    }
    const Vec start = top_left + (bottom_left - top_left) * (y / size.y);
    const Vec step = (top_right + (bottom_right - top_right) * (y / size.y) - start) * (1 / size.x);
    for (int x = 0; x < crop.width(); ++x) SampleCubic(picture, start + step * x, crop.at(x, y));
  }
  return crop;
}

Tensor AsInput(std::span<const Picture> pictures, const Normalization& normalization, int width,
               int left) {
  const int height = pictures[0].height();
  Tensor input =
      Tensor::Allocate(DataType::kFloat32, {std::ssize(pictures), kChannels, height, width});
  float* to = input.mutable_values<float>().data();
  for (const Picture& picture : pictures) {
    const int columns = std::min(width, picture.width() - left);
    for (int c = 0; c < kChannels; ++c) {
      const auto gain = static_cast<float>(normalization.scale / normalization.deviation[c]);
      const auto bias = static_cast<float>(-normalization.mean[c] / normalization.deviation[c]);
      for (int y = 0; y < height; ++y, to += width) {
        const uint8_t* from = picture.at(left, y) + (normalization.is_bgr ? kChannels - 1 - c : c);
        for (int x = 0; x < columns; ++x) to[x] = from[x * kChannels] * gain + bias;
      }
    }
  }
  return input;
}

}  // namespace skiff::ocr
