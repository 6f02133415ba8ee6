#include "spacing.h"

#include <algorithm>
#include <cmath>

#include "geometry.h"
#include "script.h"

namespace skiff::ocr {
namespace {

// Blank columns between two glyphs, without `end`.
struct Gap {
  int width() const { return end - begin; }

  int begin;
  int end;
};

// The widest whose middle lies between two places, or an empty one half way.
Gap GapBetween(int from, int to, const std::vector<bool>& inked) {
  const auto width = static_cast<int>(inked.size());
  Gap widest{(from + to) / 2, (from + to) / 2};
  int begin = std::min(from, width);
  while (begin > 0 && !inked[begin - 1]) --begin;
  for (int end = begin; begin < std::min(to, width); begin = ++end) {
    while (end < width && !inked[end]) ++end;
    const bool is_margin = begin == 0 || end == width;
    if (!is_margin && begin + end >= 2 * from && begin + end < 2 * to &&
        end - begin > widest.width())
      widest = {begin, end};
  }
  return widest;
}

// Type of a fixed pitch has wide gaps around its narrow letters, so it is measured from the middle
// of one letter to that of the next. For each gap, that in cells; or nothing for other type.
std::vector<double> CellsAcross(std::span<const Gap> gaps, const std::vector<bool>& inked) {
  const auto first = static_cast<int>(std::find(inked.begin(), inked.end(), true) - inked.begin());
  const auto last = static_cast<int>(inked.rend() - std::find(inked.rbegin(), inked.rend(), true));
  std::vector<double> cells;
  for (size_t i = 0; i < gaps.size(); ++i) {
    const int begin = i > 0 ? gaps[i - 1].end : first;
    const int end = i + 1 < gaps.size() ? gaps[i + 1].begin : last;
    cells.push_back((gaps[i].end + end - begin - gaps[i].begin) / 2.0);
  }
  const double pitch = std::max(Quantile(cells, 0.4), 1.0);
  int64_t misfits = 0;
  for (double& count : cells) {
    count /= pitch;
    misfits += count < 2.5 && std::abs(count - std::max(std::round(count), 1.0)) > 0.2 ? 1 : 0;
  }
  return 7 * misfits <= std::ssize(cells) ? cells : std::vector<double>();
}

// The recogniser's own doubt and the width of the gap each miss spaces that the other finds.
// `extra` is by how much the gap is wider than is usual in its line, as a share of the line's
// height.
bool IsSpace(float probability, double extra) {
  constexpr double kLeastProbability = 1e-5;
  constexpr double kTenfoldWidth = 1.0 / 12;
  return std::max<double>(probability, kLeastProbability) * std::pow(10, extra / kTenfoldWidth) >
         0.2;
}

// Such a recogniser also gives "，" for a comma and its space, and "８" for a lone eight.
char32_t Narrowed(char32_t character) {
  return character >= U'！' && character <= U'～' ? character - U'！' + U'!' : character;
}

}  // namespace

std::string SpacedText(std::span<const Glyph> glyphs, const std::vector<bool>& inked, int height) {
  std::vector<std::u32string> texts;
  std::vector<Gap> gaps;
  // Of the gaps that the recogniser takes to be within words.
  std::vector<int> widths;
  bool has_wide_script = false;
  for (size_t i = 0; i < glyphs.size(); ++i) {
    texts.push_back(CodePointsOf(glyphs[i].text));
    has_wide_script |= IsWrittenWithoutSpaces(Narrowed(texts[i].front()));
    if (i == 0) continue;
    gaps.push_back(GapBetween(glyphs[i - 1].place, glyphs[i].place, inked));
    if (glyphs[i].space_before < 0.05) widths.push_back(gaps.back().width());
  }
  constexpr size_t kEnoughGaps = 3;
  const bool has_words = gaps.size() >= kEnoughGaps && 2 * widths.size() > gaps.size();
  const int usual_width = has_words ? Quantile(std::move(widths), 0.5) : height / 6;
  const std::vector<double> cells =
      has_words && usual_width > 0 ? CellsAcross(gaps, inked) : std::vector<double>();

  // In proportional type, digits have a fixed pitch and a space is half of it.
  constexpr double kWidestCell = 1.33;
  const auto is_space_after = [&](size_t i, char32_t before, char32_t after) {
    const float probability = glyphs[i + 1].space_before;
    if (IsWrittenWithoutSpaces(before) || IsWrittenWithoutSpaces(after)) return probability == 1;
    if (!cells.empty() && cells[i] < kWidestCell) return false;
    // A full-width comma or colon has taken in the probability of the space after it.
    const float least = before != texts[i].back() ? 0.01F : 0;
    return IsSpace(std::max(probability, least),
                   std::max(gaps[i].width() - usual_width, 0) / (1.0 * height));
  };
  std::u32string line;
  for (size_t i = 0; i < texts.size(); ++i) {
    std::u32string text = texts[i];
    if (!has_wide_script) std::ranges::transform(text, text.begin(), Narrowed);
    if (i > 0 && is_space_after(i - 1, line.back(), text.front())) line += ' ';
    line += text;
  }
  return Utf8Of(line);
}

}  // namespace skiff::ocr
