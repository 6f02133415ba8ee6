#include "raised_initials.h"

#include <algorithm>
#include <optional>

#include "line_reader.h"
#include "page_axes.h"

namespace skiff::ocr {
namespace {

// The marks around a large letter or word. Distances are from the middle of its foot, along the
// page's rows.
class Surroundings {
 public:
  Surroundings(Rect large, Vec along, std::span<const Rect> marks, const GridIndex& index)
      : foot_{large.middle() + along.turned() * (large.height() / 2.0), along},
        side_(large.width() / 2.0),
        size_(large.height()),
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
        !MarksIn(Stretch(side_, side_ + 3 * type, -size_, -1.2 * type)).empty() ||
        !MarksIn(Stretch(-side_ - 2 * type, -side_, -size_, 0)).empty())
      return std::nullopt;

    std::vector<Vec> corners;
    for (double end = side_, searched = side_ - type / 2; searched < end + type;) {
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

Rect LargeWordOf(Rect letter, std::span<const Rect> marks, const GridIndex& index) {
  constexpr int kMostLetters = 8;
  const int size = letter.height();
  Rect word = letter;
  for (int round = 0; round < kMostLetters; ++round) {
    const Rect row{word.left - size / 2, word.top, word.right + size / 2, word.bottom};
    for (const int i : index.Near(row.Grown(2 * size))) {
      const Rect shared = marks[i] & row;
      if (shared.empty() || 3 * shared.height() <= 2 * size) continue;
      word.left = std::min(word.left, marks[i].left);
      word.right = std::max(word.right, marks[i].right);
    }
    if (word.width() + size / 2 * 2 == row.width()) break;
  }
  return word;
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
    const Vec along = axes.DirectionAt(letter.middle());
    const Box under = Surroundings(letter, along, marks, mark_index).Under();
    const auto is_second_line = [&](int i) {
      const Box& box = boxes[i];
      return 1.1 * box.height < letter.height() && box.length > 3 * box.height &&
             std::abs(box.Locate(under.middle).y) < under.height / 2;
    };
    if (std::ranges::none_of(box_index.Near(under.bounds()), is_second_line)) continue;
    const Rect word = LargeWordOf(letter, marks, mark_index);
    const Surroundings around(word, along, marks, mark_index);
    const std::optional<Box> ink = word.right == letter.right ? around.InkAfter() : std::nullopt;
    if (!ink) continue;

    const Box band = around.Band(*ink);
    const auto has_letter = [&](int i) { return boxes[i].Holds(letter.middle()); };
    std::vector<int> pieces = box_index.Near(band.bounds());
    std::erase_if(pieces, [&](int i) {
      return boxes[i].length == 0 || !(has_letter(i) || band.Holds(boxes[i].middle));
    });
    Box line = ink->Part(0, LengthToEndOf(pieces, boxes, *ink));
    if (line.length < kShortestLine * line.height) continue;
    // What the detector passed over may be an icon.
    if (std::ranges::any_of(pieces, has_letter)) boxes.push_back(Box::Of(word));
    for (const int i : pieces) boxes[i].length = 0;
    // A margin at its start would take in the letter.
    line.height = WithMargin(line).height;
    boxes.push_back(line);
  }
  std::erase_if(boxes, [](const Box& box) { return box.length == 0; });
  return boxes;
}

}  // namespace skiff::ocr
