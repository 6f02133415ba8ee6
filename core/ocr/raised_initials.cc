#include "raised_initials.h"

#include <algorithm>
#include <optional>

#include "line_reader.h"
#include "page_axes.h"

namespace skiff::ocr {
namespace {

// The marks around a letter. Distances are from the middle of its foot, along the page's rows.
class Surroundings {
 public:
  Surroundings(Rect letter, Vec along, std::span<const Rect> marks, const GridIndex& index)
      : foot_{letter.middle() + along.turned() * (letter.height() / 2.0), along},
        side_(letter.width() / 2.0),
        size_(letter.height()),
        marks_(marks),
        index_(index) {}

  // Where the paragraph's second line would be.
  Box Under() const { return Stretch(-side_, 4 * size_, 0, 0.7 * size_); }

  // The ink of the much smaller letters that go on from its foot, if it is alone at their start.
  std::optional<Box> InkAfter() const {
    constexpr double kLeastRatio = 1.6;
    std::vector<double> heights = {0};
    for (const Rect mark : MarksIn(Under())) heights.push_back(mark.height());
    const double type = Quantile(std::move(heights), 0.9);
    if (type == 0 || size_ < kLeastRatio * type ||
        MarksIn(Stretch(-side_ - 2 * type, side_ + 3 * type, -size_, -1.2 * type)).size() > 1 ||
        !MarksIn(Stretch(-side_ - 2 * type, -side_, -type, 0)).empty())
      return std::nullopt;

    std::vector<Vec> corners;
    for (double end = side_, searched = 0; searched < end + type;) {
      const double reach = end + 1.5 * type;
      for (const Rect mark : MarksIn(Stretch(searched, reach, -type, 0.1 * type))) {
        if (mark.height() > 1.5 * type) continue;
        std::ranges::copy(Box::Of(mark).corners(), std::back_inserter(corners));
        end = std::max(end, foot_.Locate(mark.middle()).x + mark.width() / 2.0);
      }
      searched = reach;
    }
    return corners.empty() ? std::nullopt : std::optional(Box::Around(corners, foot_.along));
  }

  // As tall as the letter, from it to the end of `ink`.
  Box Band(const Box& ink) const {
    return Stretch(-side_, foot_.Locate(ink.middle).x + ink.length / 2, -size_, 0);
  }

 private:
  Box Stretch(double left, double right, double top, double bottom) const {
    return {foot_.At((left + right) / 2, (top + bottom) / 2), foot_.along, right - left,
            bottom - top};
  }

  std::vector<Rect> MarksIn(const Box& box) const {
    std::vector<Rect> held;
    for (const int i : index_.Near(box.bounds())) {
      if (box.Holds(marks_[i].middle())) held.push_back(marks_[i]);
    }
    return held;
  }

  Box foot_;
  double side_;
  double size_;
  std::span<const Rect> marks_;
  const GridIndex& index_;
};

// Marks may miss letters that touch, which the detector's pieces of the line then hold.
double LengthToEndOf(std::span<const int> pieces, std::span<const Box> boxes, const Box& ink) {
  double length = ink.length;
  for (const int i : pieces) {
    const Vec end = boxes[i].At((boxes[i].length - boxes[i].height) / 2, 0);
    length = std::max(length, ink.Locate(end).x + ink.length / 2);
  }
  return length;
}

}  // namespace

bool StandsAlone(Rect letter, std::span<const Rect> marks, const GridIndex& index) {
  const int size = letter.height();
  const Rect row{letter.left - size / 2, letter.top, letter.right + size / 2, letter.bottom};
  return std::ranges::count_if(index.Near(row.Grown(2 * size)), [&](int i) {
           return 3 * (marks[i] & row).height() > 2 * size && !(marks[i] & row).empty();
         }) <= 1;
}

std::vector<Box> WithRaisedInitialsApart(std::vector<Box> boxes, std::span<const Rect> marks,
                                         Rect whole, const CallLimits& limits) {
  constexpr double kShortestLine = 5;
  const GridIndex mark_index = IndexByMiddle(marks, whole);
  GridIndex box_index(whole);
  for (int i = 0; i < std::ssize(boxes); ++i) box_index.Add(i, boxes[i].bounds());
  const PageAxes axes(boxes);
  for (const Rect letter : marks) {
    limits.CheckTime();
    if (letter.width() > 2 * letter.height()) continue;
    const Surroundings around(letter, axes.DirectionAt(letter.middle()), marks, mark_index);
    const Box under = around.Under();
    const auto is_second_line = [&](int i) {
      const Box& box = boxes[i];
      return 1.1 * box.height < letter.height() && box.length > 3 * box.height &&
             std::abs(box.Locate(under.middle).y) < under.height / 2;
    };
    if (std::ranges::none_of(box_index.Near(under.bounds()), is_second_line)) continue;
    const std::optional<Box> ink = around.InkAfter();
    if (!ink || !StandsAlone(letter, marks, mark_index)) continue;

    const Box band = around.Band(*ink);
    const auto has_letter = [&](int i) { return boxes[i].Holds(letter.middle()); };
    std::vector<int> pieces = box_index.Near(band.bounds());
    std::erase_if(pieces, [&](int i) {
      return boxes[i].length == 0 || !(has_letter(i) || band.Holds(boxes[i].middle));
    });
    Box line = ink->Part(0, LengthToEndOf(pieces, boxes, *ink));
    if (line.length < kShortestLine * line.height) continue;
    // What the detector passed over may be an icon.
    if (std::ranges::any_of(pieces, has_letter)) boxes.push_back(Box::Of(letter));
    for (const int i : pieces) boxes[i].length = 0;
    // A margin at its start would take in the letter.
    line.height = WithMargin(line).height;
    boxes.push_back(line);
  }
  std::erase_if(boxes, [](const Box& box) { return box.length == 0; });
  return boxes;
}

}  // namespace skiff::ocr
