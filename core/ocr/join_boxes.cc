#include "join_boxes.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "vision.h"

namespace skiff::ocr {
namespace {

// One box for `line` and the shorter `piece`, if the piece continues the line or lies within it.
std::optional<Box> Joined(Box line, const Box& piece) {
  // A box this many times taller than wide is a column of text. A lone digit is less narrow.
  constexpr double kShortestColumn = 2.5;
  if (line.height > kShortestColumn * line.length) line = line.Turned(1);
  constexpr double kMostUnlike = 2.5;
  // A thin line that leans another way would seem thick.
  if (kMostUnlike * piece.Facing(line.along).height < line.height) return std::nullopt;
  const Box seen = Box::Around(piece.corners(), line.along);
  const Vec offset = line.Locate(seen.middle);
  const double beyond = std::abs(offset.x) + (seen.length - line.length) / 2;
  const auto [thinner, thicker] = std::minmax({line.height, seen.height});
  const double overlap = seen.length - beyond;
  const double aside = std::abs(offset.y) / thicker;
  // The more two boxes overlap, the less alike they need be.
  const bool is_same_line =
      overlap > std::min(thinner, 0.7 * seen.length)
          ? thicker < kMostUnlike * thinner && aside < 0.33
          : overlap > -0.15 * thinner && thicker < 1.6 * thinner && aside < 0.25;
  if (!is_same_line || (seen.height > kShortestColumn * seen.length && beyond > 0))
    return std::nullopt;
  if (beyond <= 0) return line;

  // The joined box runs from the line's far end to the piece's, which may be a little aside.
  const double side = offset.x > 0 ? 1 : -1;
  const Vec start = line.At(-side * line.length / 2, 0);
  const Vec end =
      line.At(side * (line.length / 2 + beyond), offset.y * beyond / (line.length + beyond));
  return Box{(start + end) * 0.5, (end - start).unit() * side, (end - start).length(),
             beyond > line.height ? thicker : line.height};
}

std::vector<Box> JoinOnce(std::vector<Box> boxes, Rect whole) {
  std::ranges::stable_sort(boxes, std::greater(),
                           [](const Box& box) { return std::max(box.length, box.height); });
  GridIndex index(whole);
  for (int i = 0; i < std::ssize(boxes); ++i) index.Add(i, boxes[i].bounds());
  std::vector<bool> is_used(boxes.size());
  std::vector<Box> lines;
  for (int first = 0; first < std::ssize(boxes); ++first) {
    if (is_used[first]) continue;
    is_used[first] = true;
    Box line = boxes[first];
    for (std::vector<int> added = {first}; !added.empty();) {
      const Rect latest = boxes[added.back()].bounds().Grown(
          static_cast<int>(std::min(line.length, line.height) / 4));
      added.pop_back();
      for (const int piece : index.Near(latest)) {
        const std::optional<Box> joined =
            is_used[piece] ? std::nullopt : Joined(line, boxes[piece]);
        if (!joined) continue;
        line = *joined;
        is_used[piece] = true;
        added.push_back(piece);
      }
    }
    lines.push_back(line.Facing(boxes[first].along));
  }
  return lines;
}

}  // namespace

std::vector<Box> JoinBoxes(std::vector<Box> boxes, Rect whole) {
  // A line that has taken in its pieces may then reach another.
  return JoinOnce(JoinOnce(std::move(boxes), whole), whole);
}

}  // namespace skiff::ocr
