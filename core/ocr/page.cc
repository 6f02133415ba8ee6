#include "page.h"

#include <algorithm>

#include "marks.h"
#include "script.h"

namespace skiff::ocr {
namespace {

// The bullets of a list's short items stand over each other, and may be read as one large colon.
bool AreBullets(const Line& line, const std::vector<Line>& lines, double usual_height) {
  const Rect dots = line.ink.bounds();
  const auto is_dot = [](char32_t one) { return IsAmong(one, U":：⋮….·• "); };
  const auto is_item = [&](const Line& other) {
    const Rect item = other.ink.bounds();
    return other.ink.height < 1.3 * usual_height && item.width() > item.height() &&
           !(item & dots.Grown(static_cast<int>(2 * usual_height))).empty();
  };
  return dots.height() > std::max<double>(1.5 * usual_height, dots.width()) &&
         std::ranges::all_of(CodePointsOf(line.text), is_dot) &&
         std::ranges::count_if(lines, is_item) > 1;
}

// Bars and grids look so like these characters that a recogniser has little doubt.
bool MayBeDrawing(const Line& line) {
  return line.characters == 1 && line.confidence < 0.99 &&
         IsAmong(CodePointsOf(line.text)[0], U"山凵皿川口日目田曲");
}

}  // namespace

Vec Turned(Vec point, Rect whole, int quarters) {
  if (quarters == 0) return point;
  return Turned({point.y, whole.width() - point.x}, {0, 0, whole.height(), whole.width()},
                quarters - 1);
}

Line Turned(Line line, Rect whole, int quarters) {
  const auto turn = [&](Box& box) {
    box.middle = Turned(box.middle, whole, quarters);
    box.along = Turned(box.along, {}, quarters);
  };
  turn(line.outline);
  turn(line.ink);
  for (Word& word : line.words) turn(word.box);
  if (!line.restricted) return line;
  for (Word& word : line.restricted->words) turn(word.box);
  return line;
}

Picture Turned(Picture picture, int quarters) {
  while (quarters-- > 0) picture = picture.Turned(Turn::kAnticlockwise);
  return picture;
}

std::array<TextLine::Point, 4> Page::CornersOf(const Box& box) const {
  std::array<TextLine::Point, 4> corners;
  std::ranges::transform(box.corners(), corners.begin(), [&](Vec point) {
    point = {std::clamp(point.x, 0.5, picture.width() - 0.5),
             std::clamp(point.y, 0.5, picture.height() - 0.5)};
    const auto [x, y] = Turned(point, picture.bounds(), (4 - quarters) % 4);
    return TextLine::Point{static_cast<int>(x), static_cast<int>(y)};
  });
  return corners;
}

void Page::DropPictures() {
  constexpr double kSureEnough = 0.9;
  constexpr size_t kFewestLines = 3;
  std::vector<double> heights;
  for (const Line& line : lines) {
    if (line.confidence >= kSureEnough) heights.push_back(line.ink.height);
  }
  if (heights.size() < kFewestLines) return;
  const double usual = Quantile(std::move(heights), 0.5);
  for (Line& line : lines) {
    if (AreBullets(line, lines, usual)) line.text.clear();
  }
  std::erase_if(lines, [&](const Line& line) {
    const bool is_large = line.ink.height > 4 * usual;
    if (line.text.empty() || (is_large && MayBeDrawing(line))) return true;
    if (line.confidence >= kSureEnough || line.characters >= 8) return false;
    const Rect bounds = line.ink.bounds().Grown(1) & picture.bounds();
    const bool may_be_shadow = line.characters <= 3 && line.ink.height > 1.2 * usual;
    return is_large || (may_be_shadow && !bounds.empty() && !IsPrinted(picture, bounds));
  });
}

bool Page::IsRightToLeft() const {
  int64_t lead = 0;
  for (const Line& line : lines) {
    const LetterCounts counts = CountLetters(line.text);
    lead += counts.right_to_left - counts.left_to_right;
  }
  return lead > 0;
}

}  // namespace skiff::ocr
