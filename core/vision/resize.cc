#include "resize.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace skiff::vision {
namespace {

using enum Interpolation;

double Sinc(double x) {
  return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

// How far a filter reaches to either side, in pixels.
double RadiusOf(Interpolation how) {
  if (how == kCubic || how == kPillowCubic) return 2;
  return how == kLanczos ? 4 : how == kPillowLanczos ? 3 : how == kPillowBox ? 0.5 : 1;
}

double FilterAt(Interpolation how, double offset) {
  const double x = std::abs(offset);
  if (how == kPillowBox) return offset > -0.5 && offset <= 0.5 ? 1 : 0;
  if (x >= RadiusOf(how)) return 0;
  if (how == kLanczos || how == kPillowLanczos) return Sinc(x) * Sinc(x / RadiusOf(how));
  if (how != kCubic && how != kPillowCubic) return 1 - x;
  const double a = how == kCubic ? -0.75 : -0.5;
  return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : (((x - 5) * x + 8) * x - 4) * a;
}

// The taps of each pixel along one axis. Where a sample falls on the edge between two pixels,
// rounding decides, so the arithmetic is in the order of the library whose way it is.
class TapWalk {
 public:
  TapWalk(Interpolation how, int from, int to, int first, bool is_enlarged)
      : how_(how),
        from_(from),
        is_pillow_(how >= kPillowNearest),
        is_enlarged_(is_enlarged),
        zoom_(static_cast<double>(to) / from),
        step_(is_pillow_ ? static_cast<double>(from) / to : 1 / zoom_),
        pixel_(first) {
    for (int i = 0; how == kPillowNearest && i < first; ++i) walked_ += step_;
  }

  // Calls `add(source, weight)` in order, for the next pixel. The sources may lie outside.
  template <class Add>
  void Next(const Add& add) {
    const int pixel = pixel_++;
    if (how_ == kPillowNearest) return add(Floor(std::exchange(walked_, walked_ + step_)), 1);
    if (how_ == kNearest) return add(Floor(pixel * step_), 1);
    if (how_ == kArea) return OfArea(pixel, add);
    // Pillow widens its filters to shrink, and leaves out what lies beyond the edges.
    const double width = is_pillow_ ? std::max(step_, 1.0) : 1;
    const double radius = RadiusOf(how_) * width;
    const double middle = (pixel + 0.5) * step_;
    for (int source = Floor(middle - radius + 0.5); source < Floor(middle + radius + 0.5);
         ++source) {
      if (!is_pillow_ || (source >= 0 && source < from_))
        add(source, FilterAt(how_, (source - middle + 0.5) * (1 / width)));
    }
  }

 private:
  static int Floor(double x) { return static_cast<int>(std::floor(x)); }

  template <class Add>
  void OfArea(int pixel, const Add& add) const {
    const double start = pixel * step_;
    if (is_enlarged_) {
      // OpenCV then mixes only two pixels, even along an axis that shrinks.
      const double share = std::max(pixel + 1 - (Floor(start) + 1) * zoom_, 0.0);
      add(Floor(start), 1 - (share - Floor(share)));
      return add(Floor(start) + 1, share - Floor(share));
    }
    for (int source = Floor(start); source < start + step_; ++source)
      add(source, std::min(source + 1.0, start + step_) - std::max<double>(source, start));
  }

  Interpolation how_;
  int from_;
  bool is_pillow_;
  bool is_enlarged_;
  double zoom_;
  double step_;
  int pixel_;
  double walked_ = step_ / 2;
};

template <class T>
void AddRow(const T* __restrict row, float weight, std::span<float> sums) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += weight * row[i];
}

uint8_t AsLevel(float level) {
  return static_cast<uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
}

// One row, through the weights of the columns. `row` starts where they reach from.
template <class T, class Store>
void MixAcross(const T* row, int channels, const Weights& columns, int width, const Store& store) {
  for (int x = 0; x < width; ++x) {
    for (int c = 0; c < channels; ++c) {
      const T* from = row + int64_t{columns.first(x) - columns.reach().begin} * channels + c;
      float sum = 0;
      for (int64_t i = 0; const float weight : columns.of(x)) sum += weight * from[channels * i++];
      store(x * channels + c, sum);
    }
  }
}

// Pillow goes across first and keeps bytes between its passes, which clips what a filter
// overshoots.
Picture Across(const Picture& picture, const Weights& columns, int width, Span rows,
               const CallLimits& limits) {
  const Span reach = columns.reach();
  std::vector<uint8_t> spare(int64_t{reach.size()} * picture.channels());
  limits.CheckDecodedBytes(int64_t{width} * rows.size() * picture.channels());
  Picture narrow(width, rows.size(), picture.channels());
  for (int y = 0; y < rows.size(); ++y) {
    limits.CheckTime();
    uint8_t* to = narrow.mutable_row(y);
    MixAcross(picture.Row(rows.begin + y, reach.begin, reach.size(), spare.data()),
              picture.channels(), columns, width,
              [&](int i, float level) { to[i] = AsLevel(level); });
  }
  return narrow;
}

// OpenCV mixes bytes in fixed point, and rounds down on the way. A model notices even that.
Picture Bilinear(const Picture& picture, const Weights& columns, const Weights& rows, Rect part,
                 const CallLimits& limits) {
  const auto fixed = [](float weight) { return static_cast<int>(std::lrint(weight * 2048)); };
  struct Pair {
    int64_t places[2];
    int weights[2];
  };
  const int channels = picture.channels();
  const Span reach = columns.reach();
  std::vector<Pair> pairs;
  for (int x = 0; x < part.width(); ++x) {
    const std::span<const float> weights = columns.of(x);
    const bool has_two = weights.size() > 1;
    for (int c = 0; c < channels; ++c) {
      const int64_t place = int64_t{columns.first(x) - reach.begin} * channels + c;
      pairs.push_back({{place, has_two ? place + channels : place},
                       {fixed(weights[0]), has_two ? fixed(weights[1]) : 0}});
    }
  }
  std::vector<int> quarters(pairs.size());
  std::vector<uint8_t> spare(int64_t{reach.size()} * channels);
  Picture resized(part.width(), part.height(), channels);
  for (int y = 0; y < part.height(); ++y) {
    limits.CheckTime();
    std::ranges::fill(quarters, 2);
    for (int row = rows.first(y); const float weight : rows.of(y)) {
      const uint8_t* from = picture.Row(row++, reach.begin, reach.size(), spare.data());
      const int share = fixed(weight);
      for (size_t i = 0; const auto& [places, weights] : pairs)
        quarters[i++] +=
            share * ((from[places[0]] * weights[0] + from[places[1]] * weights[1]) >> 4) >> 16;
    }
    std::ranges::transform(quarters, resized.mutable_row(y),
                           [](int sum) { return static_cast<uint8_t>(sum >> 2); });
  }
  return resized;
}

}  // namespace

Weights::Weights(Interpolation how, int from, int to, Span part, bool is_enlarged)
    : reach_{from, 0} {
  TapWalk taps(how, from, to, part.begin, is_enlarged);
  for (int pixel = part.begin; pixel < part.end; ++pixel) {
    const size_t start = starts_.back();
    int last = -1;
    taps.Next([&](int source, double weight) {
      // An edge's pixel stands in for those beyond it.
      source = std::clamp(source, 0, from - 1);
      if (last < 0) firsts_.push_back(source);
      if (std::exchange(last, source) != source) weights_.push_back(0);
      weights_.back() += static_cast<float>(weight);
    });
    const std::span<float> own(weights_.begin() + start, weights_.end());
    const float total = std::reduce(own.begin(), own.end());
    for (float& weight : own) weight /= total;
    starts_.push_back(weights_.size());
    reach_ = {std::min(reach_.begin, firsts_.back()), std::max(reach_.end, last + 1)};
  }
}

Picture Resized(const Picture& picture, int width, int height, Interpolation how, Rect part,
                const CallLimits& limits) {
  const bool is_enlarged = width > picture.width() || height > picture.height();
  const Weights columns(how, picture.width(), width, {part.left, part.right}, is_enlarged);
  const Weights rows(how, picture.height(), height, {part.top, part.bottom}, is_enlarged);
  if (how == kLinear) return Bilinear(picture, columns, rows, part, limits);
  const bool is_pillow = how >= kPillowNearest;
  const Picture source =
      is_pillow ? Across(picture, columns, part.width(), rows.reach(), limits) : picture;
  const Span across = is_pillow ? Span{0, part.width()} : columns.reach();
  const int top = is_pillow ? rows.reach().begin : 0;
  const int channels = picture.channels();
  std::vector<float> sums(int64_t{across.size()} * channels);
  std::vector<uint8_t> spare(sums.size());
  Picture resized(part.width(), part.height(), channels);
  for (int y = 0; y < part.height(); ++y) {
    limits.CheckTime();
    std::ranges::fill(sums, 0);
    for (int row = rows.first(y) - top; const float weight : rows.of(y))
      AddRow(source.Row(row++, across.begin, across.size(), spare.data()), weight, sums);
    uint8_t* to = resized.mutable_row(y);
    if (is_pillow) {
      std::ranges::transform(sums, to, AsLevel);
    } else {
      MixAcross(sums.data(), channels, columns, part.width(),
                [&](int i, float level) { to[i] = AsLevel(level); });
    }
  }
  return resized;
}

void ChooseClasses(const float* scores, int64_t classes, Rect whole, Rect shown, Tensor& mask,
                   const CallLimits& limits) {
  const auto height = static_cast<int>(mask.shape()[0]);
  const auto width = static_cast<int>(mask.shape()[1]);
  const Weights columns(kLinear, shown.width(), width, {0, width});
  const Weights rows(kLinear, shown.height(), height, {0, height});
  std::vector<float> sums(columns.reach().size());
  std::vector<float> best(width);
  int32_t* to = mask.mutable_values<int32_t>().data();
  for (int y = 0; y < height; ++y, to += width) {
    limits.CheckTime();
    for (int32_t plane = 0; plane < classes; ++plane) {
      const float* first = scores + plane * whole.area() + shown.left + columns.reach().begin;
      std::ranges::fill(sums, 0);
      for (int64_t row = shown.top + rows.first(y); const float weight : rows.of(y))
        AddRow(first + row++ * whole.width(), weight, sums);
      MixAcross(sums.data(), 1, columns, width, [&](int x, float score) {
        if (plane > 0 && !(score > best[x])) return;
        best[x] = score;
        to[x] = plane;
      });
    }
  }
}

}  // namespace skiff::vision
