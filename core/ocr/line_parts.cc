#include "line_parts.h"

#include <optional>
#include <utility>

#include "columns.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// The width of the gutter before `word`, if a column starts there with another just before it.
std::optional<double> GutterBefore(const Box& word, const std::vector<Line>& lines,
                                   const GridIndex& index) {
  constexpr int kFewestRows = 3;
  constexpr double kWidestGutter = 6;
  const double height = word.height;
  const Box around{word.At(-word.length / 2, 0), word.along, 2 * kWidestGutter * height,
                   20 * height};
  int starts = 0;
  int ends = 0;
  double gutter = kWidestGutter;
  for (const int other : index.Near(around.bounds())) {
    const Box& ink = lines[other].ink;
    if (ink.length < kNarrowestProse * ink.height ||
        2 * std::abs(around.Locate(ink.middle).y) > around.height)
      continue;
    const double start = around.Locate(ink.At(-ink.length / 2, 0)).x / height;
    const double gap = -around.Locate(ink.At(ink.length / 2, 0)).x / height;
    starts += std::abs(start) < 0.4 ? 1 : 0;
    if (gap >= kWidestGutter || gap <= kNarrowestGutter) continue;
    ++ends;
    gutter = std::min(gutter, gap);
  }
  if (std::min(starts, ends) < kFewestRows) return std::nullopt;
  return gutter * height;
}

// Whether `gap` is a gutter. It must be over half as wide as in the rows around, since a line that
// spans columns may have a wide space just where one of them starts.
bool FollowsGutter(const Box& word, double gap, const std::vector<Line>& lines,
                   const GridIndex& index) {
  if (gap <= kNarrowestGutter * word.height) return false;
  const std::optional<double> gutter = GutterBefore(word, lines, index);
  return gutter && 2 * gap > *gutter;
}

// Whether `before` overflows its column, and runs into the next at about `word`. The rows just
// above and below then keep to their columns, which they would not do so closely around a line that
// spans.
bool FollowsOverflow(const Box& before, const Box& word, const std::vector<Line>& lines,
                     const GridIndex& index) {
  const double height = word.height;
  const auto start_of = [&](const Box& ink) { return word.Locate(ink.At(-ink.length / 2, 0)).x; };
  // Letters that touch are read as one word, which stays with the column where it starts.
  const double earliest = start_of(before) + 0.4 * height;
  const double latest = start_of(word) + 0.4 * height;
  const Box around{word.At((earliest + latest) / 2, 0), word.along, std::abs(latest - earliest),
                   4 * height};
  const Box* above = nullptr;
  const Box* below = nullptr;
  for (const int other : index.Near(around.bounds())) {
    const Box& ink = lines[other].ink;
    const double rows = word.Locate(ink.middle).y / height;
    if (start_of(ink) > earliest && start_of(ink) <= latest && std::abs(rows) < 2 &&
        std::abs(rows) > 0.5)
      (rows < 0 ? above : below) = &ink;
  }
  const double end = start_of(before) + before.length;
  const auto starts_column = [&](const Box* ink) {
    if (ink == nullptr) return false;
    // In a column's first row or last, only an indent tells the two apart.
    const bool is_indented = end < start_of(*ink) + height && start_of(word) > end + height;
    return (is_indented || (above != nullptr && below != nullptr)) &&
           GutterBefore(*ink, lines, index);
  };
  return starts_column(above) || starts_column(below);
}

}  // namespace

Box InkOf(const Word& word, const Line& line) {
  return {line.ink.At(line.ink.Locate(word.box.middle).x, 0), line.ink.along, word.box.length,
          line.ink.height};
}

Line PartOf(const Line& line, Span words) {
  const std::vector<Word>& all = line.result().words;
  if (words.size() == std::ssize(all)) return line;
  const std::array ends = {
      InkOf(all[words.begin], line).At(-all[words.begin].box.length / 2, 0),
      InkOf(all[words.end - 1], line).At(all[words.end - 1].box.length / 2, 0)};
  Box ink = Box::Around(ends, line.ink.along);
  ink.height = line.ink.height;
  Line part{{Transcript::Of({all.begin() + words.begin, all.begin() + words.end})},
            WithMargin(ink),
            ink,
            line.is_given};
  // The parts of a line are kept or left out together.
  part.confidence = line.result().confidence;
  return part;
}

std::vector<Line> CutAtGutters(std::vector<Line> lines, Rect whole) {
  GridIndex index(whole);
  for (int i = 0; i < std::ssize(lines); ++i) index.Add(i, lines[i].ink.bounds());
  // Lines are moved only once no other needs to look at them.
  std::vector<std::vector<Line>> parts(lines.size());
  for (size_t at = 0; at < lines.size(); ++at) {
    const Line& line = lines[at];
    const std::vector<Word>& words = line.result().words;
    const auto count = static_cast<int>(words.size());
    int first = 0;
    for (int i = 1; i < count; ++i) {
      const Box before = InkOf(words[i - 1], line);
      const Box word = InkOf(words[i], line);
      const double gap = before.Locate(word.middle).x - (before.length + word.length) / 2;
      if (FollowsGutter(word, gap, lines, index) || FollowsOverflow(before, word, lines, index))
        parts[at].push_back(PartOf(line, {std::exchange(first, i), i}));
    }
    if (first > 0) parts[at].push_back(PartOf(line, {first, count}));
  }
  std::vector<Line> cut;
  for (size_t at = 0; at < lines.size(); ++at) {
    if (parts[at].empty()) cut.push_back(std::move(lines[at]));
    std::ranges::move(parts[at], std::back_inserter(cut));
  }
  return cut;
}

}  // namespace skiff::ocr
