#include "spacing.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "script.h"
#include "vision.h"

namespace skiff::ocr {
namespace {

// The widest blank span whose middle lies between two columns, or an empty one half way.
Span GapBetween(int from, int to, const std::vector<bool>& inked) {
  const auto width = static_cast<int>(inked.size());
  Span widest{(from + to) / 2, (from + to) / 2};
  int begin = std::min(from, width);
  while (begin > 0 && !inked[begin - 1]) --begin;
  for (int end = begin; begin < std::min(to, width); begin = ++end) {
    while (end < width && !inked[end]) ++end;
    const bool is_margin = begin == 0 || end == width;
    if (!is_margin && begin + end >= 2 * from && begin + end < 2 * to &&
        end - begin > widest.size())
      widest = {begin, end};
  }
  return widest;
}

// A recogniser of Chinese gives "，" for a comma and its space, and "８" for a lone eight.
char32_t Narrowed(char32_t character) {
  return character >= U'！' && character <= U'～' ? character - U'！' + U'!' : character;
}

// The glyphs of a line, with the columns that the ink of each covers.
class Typeset {
 public:
  Typeset(std::span<const Glyph> glyphs, const std::vector<bool>& inked, int height)
      : height_(height) {
    const auto first =
        static_cast<int>(std::find(inked.begin(), inked.end(), true) - inked.begin());
    const auto last =
        static_cast<int>(inked.rend() - std::find(inked.rbegin(), inked.rend(), true));
    for (size_t i = 0; i < glyphs.size(); ++i) {
      Span ink{first, last};
      if (i > 0) {
        const Span gap = GapBetween(glyphs[i - 1].column, glyphs[i].column, inked);
        letters_.back().ink.end = gap.begin;
        ink.begin = gap.end;
      }
      letters_.push_back({CodePointsOf(glyphs[i].text), ink, glyphs[i].space_before});
    }
    NarrowUnlessWide();
    Measure();
  }

  std::vector<GlyphRun> Words() const {
    std::vector<GlyphRun> words;
    for (int i = 0; i < std::ssize(letters_); ++i) {
      if (i == 0 || IsSpaceBefore(i)) words.push_back({"", {i, i}, letters_[i].ink});
      GlyphRun& word = words.back();
      word.text += Utf8Of(letters_[i].text);
      word.glyphs.end = i + 1;
      word.ink.end = std::max(letters_[i].ink.end, word.ink.begin + 1);
    }
    return words;
  }

 private:
  struct Letter {
    bool is_digit() const { return text[0] >= '0' && text[0] <= '9'; }

    std::u32string text;
    Span ink;
    float space_before;
  };

  int GapBefore(size_t i) const { return letters_[i].ink.begin - letters_[i - 1].ink.end; }
  double StepTo(size_t i) const { return letters_[i].ink.middle() - letters_[i - 1].ink.middle(); }

  void NarrowUnlessWide() {
    const auto is_wide = [](const Letter& one) {
      return IsWrittenWithoutSpaces(Narrowed(one.text[0]));
    };
    if (std::ranges::any_of(letters_, is_wide)) return;
    for (size_t i = 0; i < letters_.size(); ++i) {
      std::u32string& text = letters_[i].text;
      // A full-width comma has taken in the probability of the space after it.
      if (Narrowed(text.back()) != text.back() && i + 1 < letters_.size())
        letters_[i + 1].space_before = std::max(letters_[i + 1].space_before, 0.01F);
      std::ranges::transform(text, text.begin(), Narrowed);
    }
  }

  void Measure() {
    std::vector<int> gaps_in_words;
    std::vector<double> steps;
    std::vector<int> digit_widths;
    for (size_t i = 0; i < letters_.size(); ++i) {
      if (letters_[i].is_digit() && letters_[i].text != U"1")
        digit_widths.push_back(letters_[i].ink.size());
      if (i == 0) continue;
      steps.push_back(StepTo(i));
      if (letters_[i].space_before < 0.05) gaps_in_words.push_back(GapBefore(i));
    }
    if (!digit_widths.empty()) digit_width_ = Quantile(std::move(digit_widths), 0.5);
    if (steps.size() < 3 || 2 * gaps_in_words.size() <= steps.size()) return;
    usual_gap_ = Quantile(std::move(gaps_in_words), 0.5);

    const double pitch = std::max(Quantile(steps, 0.4), 1.0);
    const int64_t misfits = std::ranges::count_if(steps, [&](double step) {
      const double cells = step / pitch;
      return cells < 2.5 && std::abs(cells - std::max(std::round(cells), 1.0)) > 0.2;
    });
    if (usual_gap_ > 0 && 7 * misfits <= std::ssize(steps)) fixed_pitch_ = pitch;
  }

  // Type of a fixed pitch has wide gaps around its narrow letters, and so do the digits of nearly
  // all type. These are measured from the middle of one to that of the next.
  bool IsNextCell(size_t i) const {
    // A short proportional line may pass for fixed, so a space that was read needs less room.
    if (StepTo(i) < (letters_[i].space_before == 1 ? 1.15 : 1.33) * fixed_pitch_) return true;
    if (!letters_[i].is_digit() || GapBefore(i) == 0) return false;
    if (letters_[i - 1].is_digit()) return StepTo(i) < 1.45 * digit_width_;
    const bool is_separator = letters_[i - 1].text == U"." || letters_[i - 1].text == U",";
    return is_separator && i > 1 && letters_[i - 2].is_digit() && StepTo(i) < 1.3 * StepTo(i - 1);
  }

  // The recogniser's own doubt and the width of the gap each miss spaces that the other finds.
  bool IsSpaceBefore(size_t i) const {
    const double probability = letters_[i].space_before;
    if (IsWrittenWithoutSpaces(letters_[i - 1].text.back()) ||
        IsWrittenWithoutSpaces(letters_[i].text[0]))
      return probability == 1;
    if (IsNextCell(i)) return false;
    // Each twelfth of the height by which a gap is wider than usual makes a space ten times
    // likelier.
    constexpr double kLeastProbability = 1e-5;
    const double twelfths = 12.0 * std::max(GapBefore(i) - usual_gap_, 0) / height_;
    return std::max(probability, kLeastProbability) * std::pow(10, twelfths) > 0.2;
  }

  int height_;
  std::vector<Letter> letters_;
  int usual_gap_ = height_ / 6;
  int digit_width_ = height_ / 3;
  // The columns from one glyph to the next, or zero for proportional type.
  double fixed_pitch_ = 0;
};

}  // namespace

std::vector<GlyphRun> WordsAmong(std::span<const Glyph> glyphs, const std::vector<bool>& inked,
                                 int height) {
  return Typeset(glyphs, inked, height).Words();
}

}  // namespace skiff::ocr
