#include "reading_order.h"

#include <algorithm>
#include <array>
#include <utility>

#include "geometry.h"

namespace skiff::ocr {
namespace {

Vec Corner(const TextLine& line, int index) {
  return {1.0 * line.corners[index].x, 1.0 * line.corners[index].y};
}

// The mean direction of the lines that run right, down, left or up, whichever are longest in all.
Vec MainDirection(const std::vector<TextLine>& lines) {
  std::array<Vec, 4> sums = {};
  for (const TextLine& line : lines) {
    const Vec run = Corner(line, 1) - Corner(line, 0);
    Vec& sum =
        sums[std::abs(run.x) >= std::abs(run.y) ? (run.x >= 0 ? 0 : 2) : (run.y >= 0 ? 1 : 3)];
    sum = sum + run;
  }
  const Vec most = std::ranges::max(sums, {}, &Vec::length);
  return most == Vec() ? Vec{1, 0} : most * (1 / most.length());
}

// A line on the page, once that has been turned so that its text runs to the right.
struct Placed {
  TextLine line;
  double along;
  double down;
  double height;
};

}  // namespace

void SortForReading(std::vector<TextLine>& lines) {
  const Vec direction = MainDirection(lines);
  std::vector<Placed> placed;
  for (TextLine& line : lines) {
    const Vec middle = (Corner(line, 0) + Corner(line, 2)) * 0.5;
    const double height = (Corner(line, 3) - Corner(line, 0)).length();
    placed.push_back(
        {std::move(line), Dot(middle, direction), Dot(middle, direction.turned()), height});
  }
  std::ranges::stable_sort(placed, {}, &Placed::down);
  for (auto row = placed.begin(); row != placed.end();) {
    const auto end = std::find_if(row + 1, placed.end(), [&](const Placed& other) {
      return other.down - row->down > std::min(row->height, other.height) / 2;
    });
    std::ranges::stable_sort(std::exchange(row, end), end, {}, &Placed::along);
  }
  std::ranges::transform(placed, lines.begin(), [](Placed& one) { return std::move(one.line); });
}

}  // namespace skiff::ocr
