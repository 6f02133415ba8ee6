#include "page_axes.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace skiff::ocr {
namespace {

// The longer a box, the surer its slope.
double WeightOf(const Box& line) { return std::pow(line.length / line.height, 3); }

}  // namespace

PageAxes::PageAxes(std::span<const Box> boxes) {
  std::vector<Box> lines;
  std::ranges::copy_if(boxes, std::back_inserter(lines), [](const Box& box) {
    return box.length >= 2 * box.height && box.along.x >= std::abs(box.along.y);
  });
  if (lines.empty()) return;
  FitToSlopes(lines);
  const Box longest = std::ranges::max(lines, {}, WeightOf);
  constexpr size_t kFewestToAlign = 8;
  if (boxes.size() >= kFewestToAlign) AlignRows(boxes, 0.25 * longest.height / longest.length);
}

void PageAxes::FitToSlopes(std::span<const Box> lines) {
  // A stamp or a signature may lean as it likes.
  constexpr double kLeastAgreement = 0.99;
  std::vector<Box> agreeing(lines.begin(), lines.end());
  std::ranges::sort(agreeing, {}, [](const Box& line) { return line.along.y; });
  const Vec median = agreeing[agreeing.size() / 2].along;
  std::erase_if(agreeing,
                [&](const Box& line) { return Dot(line.along, median) < kLeastAgreement; });

  Vec middle;
  Vec along;
  double weight = 0;
  for (const Box& line : agreeing) {
    middle = middle + line.middle * WeightOf(line);
    along = along + line.along * WeightOf(line);
    weight += WeightOf(line);
  }
  axes_ = {middle * (1 / weight), along.unit()};

  // By least squares, held back as if by a level line some way off.
  constexpr double kRestraint = 1e5;
  double covariance = 0;
  double variance = kRestraint * agreeing[0].height * agreeing[0].height;
  double reach = 0;
  for (const Box& line : agreeing) {
    const Vec place = axes_.Locate(line.middle);
    covariance += WeightOf(line) * place.y * Dot(line.along, axes_.along.turned());
    variance += WeightOf(line) * place.y * place.y;
    reach = std::max(reach, std::abs(place.x) + line.length);
  }
  fan_ = std::clamp(covariance / variance, -0.25 / reach, 0.25 / reach);
}

// Short boxes, such as a table's cells, show their slope by how they line up with each other.
void PageAxes::AlignRows(std::span<const Box> boxes, double uncertainty) {
  constexpr size_t kMostBoxes = 400;
  constexpr int kTrials = 40;
  std::vector<Vec> middles;
  std::vector<double> heights;
  for (const Box& box : boxes.first(std::min(boxes.size(), kMostBoxes))) {
    middles.push_back(Straightened(box.middle));
    heights.push_back(box.height);
  }
  const double tolerance = 0.3 * Quantile(std::move(heights), 0.5);
  const auto alignment = [&](double slope) {
    std::vector<double> levels(middles.size());
    std::ranges::transform(middles, levels.begin(),
                           [&](Vec place) { return place.y - slope * place.x; });
    std::ranges::sort(levels);
    double sum = 0;
    for (auto level = levels.begin(); level != levels.end(); ++level) {
      for (auto next = level + 1; next != levels.end() && *next - *level < tolerance; ++next)
        sum += 1 - (*next - *level) / tolerance;
    }
    return sum;
  };
  // Any two boxes line up at some slope, so it takes more than that.
  double most = alignment(0) + 2;
  double best = 0;
  for (int trial = -kTrials; trial <= kTrials; ++trial) {
    const double slope = uncertainty * trial / kTrials;
    if (const double aligned = alignment(slope); aligned > most) {
      most = aligned;
      best = slope;
    }
  }
  axes_.along = (axes_.along + axes_.along.turned() * best).unit();
}

Vec PageAxes::Straightened(Vec place) const {
  const auto [x, y] = axes_.Locate(place);
  return {x, y / std::max(1 + fan_ * x, 0.5)};
}

Vec PageAxes::Original(Vec straightened) const {
  return axes_.At(straightened.x, straightened.y * std::max(1 + fan_ * straightened.x, 0.5));
}

Vec PageAxes::DirectionAt(Vec place) const {
  return (axes_.along + axes_.along.turned() * (fan_ * Straightened(place).y)).unit();
}

}  // namespace skiff::ocr
