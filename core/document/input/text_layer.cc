#include "core/document/input/text_layer.h"

#include <algorithm>
#include <utility>

#include "core/ocr/bidi.h"

namespace skiff::document {
namespace {

bool IsBlank(char32_t code) {
  return code == ' ' || code == '\t' || code == '\r' || code == '\n' || code == 0xA0 ||
         (code >= 0x2000 && code <= 0x200B) || code == 0x202F || code == 0x3000 || code == 0xFEFF;
}

// Control characters, surrogates and those for private use.
bool IsNoText(char32_t code) {
  return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0xD800 && code < 0xF900) ||
         (code >= 0xFFFD && code <= 0xFFFF) || code >= 0xF0000;
}

char32_t AsText(char32_t code) {
  // Word's bullets are in its symbol fonts.
  if (std::u32string_view(U"\uF0A7\uF0B7\uF0D8\uF0FC\uF076").find(code) != std::u32string::npos)
    return U'•';
  return code == 0xAD ? '-' : code;
}

}  // namespace

void TextLayer::Add(Character one) {
  const char32_t high = std::exchange(high_surrogate_, 0);
  if (one.code >= 0xD800 && one.code < 0xDC00) {
    high_surrogate_ = one.code;
    return;
  }
  if (high != 0 && one.code >= 0xDC00 && one.code < 0xE000)
    one.code = 0x10000 + ((high - 0xD800) << 10) + (one.code - 0xDC00);
  const Vec middle = (one.corners[0] + one.corners[2]) * 0.5;
  const double longest = std::max(page_.right, page_.bottom);
  const bool is_seen = Box::Of(page_).Holds(middle) && one.em >= 1 && std::isfinite(one.along.x) &&
                       (one.corners[2] - one.corners[0]).length() < longest;
  if (IsBlank(one.code) || !is_seen) {
    follows_space_ = true;
    return;
  }
  if (!words_.empty() && !ContinuesLine(one)) EndLine();
  if (words_.empty()) first_ = one;
  if (std::exchange(follows_space_, false) || words_.empty()) words_.emplace_back();
  const char32_t code = AsText(one.code);
  unknown_ += IsNoText(code) ? 1 : 0;
  words_.back().text += code;
  words_.back().corners.insert(words_.back().corners.end(), one.corners.begin(), one.corners.end());
  last_ = one;
}

bool TextLayer::ContinuesLine(const Character& one) const {
  const double em = std::max(one.em, last_.em);
  if (Dot(one.along, first_.along) < 0.99) return false;
  if (std::abs(Dot(one.origin - last_.origin, first_.along.turned())) > 0.55 * em) return false;
  // The text may go on at either end.
  const Box before = Box::Around(words_.back().corners, first_.along);
  const Box own = Box::Around(one.corners, first_.along);
  return std::abs(before.Locate(own.middle).x) - (before.length + own.length) / 2 < 0.9 * em;
}

void TextLayer::EndLine() {
  const std::vector<Spelling> spellings = std::exchange(words_, {});
  if (std::exchange(unknown_, 0) > 0 || spellings.empty()) return;
  std::vector<Word> words;
  std::vector<Vec> corners;
  for (const auto& [text, own] : spellings) {
    const bool is_right_to_left = ocr::CountLetters(ocr::Utf8Of(text)).right_to_left > 0;
    words.push_back({ocr::Utf8Of(is_right_to_left ? ocr::Displayed(text, true) : text), 1,
                     Box::Around(own, first_.along)});
    corners.insert(corners.end(), own.begin(), own.end());
  }
  std::ranges::stable_sort(words, {},
                           [&](const Word& word) { return Dot(word.box.middle, first_.along); });
  Box ink = Box::Around(corners, first_.along);
  ink.length = std::max(ink.length, 1.0);
  ink.height = std::max(ink.height, first_.em / 2);
  lines_.push_back(
      {{ocr::Transcript::Of(std::move(words))}, ocr::WithMargin(ink), ink, /*is_given=*/true});
}

std::vector<Line> TextLayer::Lines() && {
  EndLine();
  return std::move(lines_);
}

}  // namespace skiff::document
