#include "resample.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace skiff::ocr {
namespace {

constexpr int kChannels = Picture::kChannels;

constexpr int kWholeWeight = 1 << 11;

// A place between two neighbouring pixels.
struct Between {
  int first;
  int second;
  int weight_of_second;
};

Between Locate(int index, int count, int source_count) {
  const auto place = static_cast<float>((index + 0.5) * source_count / count - 0.5);
  const auto within = [&](double pixel) {
    return static_cast<int>(std::clamp(pixel, 0.0, source_count - 1.0));
  };
  const float whole = std::floor(place);
  return {within(whole), within(whole + 1.0),
          static_cast<int>(std::lrint((place - whole) * kWholeWeight))};
}

// One row at its new width, in 128ths.
void Stretch(const uint8_t* row, const std::vector<Between>& columns, int16_t* to) {
  for (const auto [first, second, weight] : columns) {
    const uint8_t* left = row + int64_t{first} * kChannels;
    const uint8_t* right = row + int64_t{second} * kChannels;
    for (int c = 0; c < kChannels; ++c)
      *to++ = (left[c] * (kWholeWeight - weight) + right[c] * weight) >> 4;
  }
}

// Maps the unit square to a quad, as a camera would.
class Perspective {
 public:
  explicit Perspective(const Quad& quad) : origin_(quad.corners[0]) {
    const auto [a, b, c, d] = quad.corners;
    const Vec bend = a - b + c - d;
    const double area = Dot((b - c).turned(), d - c);
    depth_ = {Dot(bend.turned(), d - c) / area, Dot((b - c).turned(), bend) / area};
    // A quad that an edge of the picture has cut may be no rectangle's image.
    if (!(std::min({depth_.x, depth_.y, depth_.x + depth_.y}) > -0.9 && area != 0)) depth_ = {};
    across_ = b - a + b * depth_.x;
    down_ = d - a + d * depth_.y;
  }

  Vec operator()(Vec place) const {
    return (origin_ + across_ * place.x + down_ * place.y) * (1 / (1 + Dot(depth_, place)));
  }

 private:
  Vec origin_;
  Vec across_;
  Vec down_;
  Vec depth_;
};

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
  Picture resized(width, height);
  std::vector<int16_t> above(int64_t{width} * kChannels);
  std::vector<int16_t> below(above.size());
  Between held = {-1, -1, 0};
  for (int y = 0; y < height; ++y) {
    const Between rows = Locate(y, height, picture.height());
    if (rows.first != held.first || rows.second != held.second) {
      rows.first == held.second ? above.swap(below)
                                : Stretch(picture.at(0, rows.first), columns, above.data());
      Stretch(picture.at(0, rows.second), columns, below.data());
      held = rows;
    }
    std::ranges::transform(
        above, below, resized.at(0, y), [weight = rows.weight_of_second](int upper, int lower) {
          return ((upper * (kWholeWeight - weight) >> 16) + (lower * weight >> 16) + 2) >> 2;
        });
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
  const Perspective perspective(quad);
  for (int y = 0; y < crop.height(); ++y) {
    if (is_upright) {
      std::memcpy(crop.at(0, y),
                  picture.at(static_cast<int>(top_left.x), static_cast<int>(top_left.y) + y),
                  size_t{kChannels} * crop.width());
      continue;
    }
    for (int x = 0; x < crop.width(); ++x)
      SampleCubic(picture, perspective({x / size.x, y / size.y}), crop.at(x, y));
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
