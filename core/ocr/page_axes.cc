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
    return box.length >= 2 * box.height && box.along.x > 0.6;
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

  // The fan is fitted by least squares. Short lines have noisy slopes, so only long ones can move
  // it from zero.
  constexpr double kRestraint = 500;
  double covariance = 0;
  double variance = 0;
  Vec reach;
  for (const Box& line : agreeing) {
    const Vec point = axes_.Locate(line.middle);
    covariance += WeightOf(line) * point.y * Dot(line.along, axes_.along.turned());
    variance += WeightOf(line) * point.y * point.y;
    reach = {std::max(reach.x, std::abs(point.x) + line.length),
             std::max(reach.y, std::abs(point.y) + line.height)};
  }
  variance += kRestraint * reach.y * reach.y;
  fan_ = std::clamp(covariance / variance, -0.25 / reach.x, 0.25 / reach.x);
}

// Short boxes, such as a table's cells, show their slope by how they line up with each other.
void PageAxes::AlignRows(std::span<const Box> boxes, double uncertainty) {
  constexpr size_t kMostBoxes = 300;
  constexpr int kTrials = 40;
  boxes = boxes.first(std::min(boxes.size(), kMostBoxes));
  std::vector<double> heights(boxes.size());
  std::ranges::transform(boxes, heights.begin(), &Box::height);
  const double tolerance = 0.3 * Quantile(std::move(heights), 0.5);
  const auto alignment = [&](const PageAxes& axes) {
    std::vector<double> levels(boxes.size());
    std::ranges::transform(boxes, levels.begin(),
                           [&](const Box& box) { return axes.Straightened(box.middle).y; });
    std::ranges::sort(levels);
    double sum = 0;
    for (auto level = levels.begin(); level != levels.end(); ++level) {
      for (auto next = level + 1; next != levels.end() && *next - *level < tolerance; ++next)
        sum += 1 - (*next - *level) / tolerance;
    }
    return sum;
  };
  // Any two boxes line up at some slope, so a new slope must align more than two.
  double most = alignment(*this) + 2;
  const PageAxes fitted = *this;
  for (const double share_of_fan : {0.0, 1.0, 2.0}) {
    for (int trial = -kTrials; trial <= kTrials; ++trial) {
      PageAxes other = fitted;
      other.fan_ *= share_of_fan;
      other.axes_.along =
          (fitted.axes_.along + fitted.axes_.along.turned() * (uncertainty * trial / kTrials))
              .unit();
      if (const double aligned = alignment(other); aligned > most) {
        most = aligned;
        *this = other;
      }
    }
  }
}

Vec PageAxes::Straightened(Vec point) const {
  const auto [x, y] = axes_.Locate(point);
  return {x, y / std::max(1 + fan_ * x, 0.5)};
}

Vec PageAxes::Original(Vec straightened) const {
  return axes_.At(straightened.x, straightened.y * std::max(1 + fan_ * straightened.x, 0.5));
}

Vec PageAxes::DirectionAt(Vec point) const {
  return (axes_.along + axes_.along.turned() * (fan_ * Straightened(point).y)).unit();
}

}  // namespace skiff::ocr
