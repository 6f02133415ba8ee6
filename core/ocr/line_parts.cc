#include "line_parts.h"

#include <utility>

#include "columns.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// Whether `gap` is a gutter. It must be over half as wide as in the rows around, since a line that
// spans columns may have a wide space just where one of them starts.
bool FollowsGutter(const Box& word, double gap, const std::vector<Line>& lines,
                   const GridIndex& index) {
  if (gap <= kNarrowestGutter * word.height) return false;
  const std::optional<double> gutter = GutterBefore(word, lines, index);
  return gutter && 2 * gap > *gutter;
}

}  // namespace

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
    const double start = (around.Locate(ink.middle).x - ink.length / 2) / height;
    const double gap = -start - ink.length / height;
    starts += std::abs(start) < 0.4 ? 1 : 0;
    if (gap >= kWidestGutter || gap <= kNarrowestGutter) continue;
    ++ends;
    gutter = std::min(gutter, gap);
  }
  if (std::min(starts, ends) < kFewestRows) return std::nullopt;
  return gutter * height;
}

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
      if (FollowsGutter(word, gap, lines, index))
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
