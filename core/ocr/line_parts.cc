#include "line_parts.h"

#include <utility>

#include "columns.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// Whether a column starts where `word` does, with another just before it.
bool StartsColumn(const Box& word, const std::vector<Line>& lines, const GridIndex& index) {
  constexpr int kFewestRows = 3;
  const double height = word.height;
  const Box around{word.At(-word.length / 2, 0), word.along, 8 * height, 20 * height};
  int starts = 0;
  int ends = 0;
  for (const int other : index.Near(around.bounds())) {
    const Box& ink = lines[other].ink;
    if (lines[other].characters < kFewestInProse ||
        2 * std::abs(around.Locate(ink.middle).y) > around.height)
      continue;
    const double start = around.Locate(ink.At(-ink.length / 2, 0)).x / height;
    const double end = around.Locate(ink.At(ink.length / 2, 0)).x / height;
    starts += std::abs(start) < 0.4 ? 1 : 0;
    ends += end > -4 && end < -kNarrowestGutter ? 1 : 0;
  }
  return std::min(starts, ends) >= kFewestRows;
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
      if (gap > kNarrowestGutter * word.height && StartsColumn(word, lines, index))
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
