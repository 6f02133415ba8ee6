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
  if (ocr::IsAmong(code, U"\uF0A7\uF0B7\uF0D8\uF0FC\uF076")) return U'•';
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
  if (words_.empty() || StartsWord(one)) words_.emplace_back();
  follows_space_ = false;
  own_objects_.push_back(one.object);
  const char32_t code = AsText(one.code);
  unknown_ += IsNoText(code) ? 1 : 0;
  words_.back().text += code;
  words_.back().corners.insert(words_.back().corners.end(), one.corners.begin(), one.corners.end());
  last_ = one;
}

bool TextLayer::ContinuesLine(const Character& one) const {
  const double em = std::max(one.em, last_.em);
  if (Dot(one.along, first_.along) < 0.99) return false;
  const double drop = std::abs(Dot(one.origin - last_.origin, first_.along.turned()));
  // A paragraph's large initial stands on a lower line than the rest of its word.
  const bool follows_initial =
      words_.size() == 1 && words_[0].text.size() == 1 && last_.em > 2 * one.em;
  if (drop > 0.55 * (follows_initial ? one.em : em)) return false;
  // The text may go on at either end.
  const Box before = Box::Around(last_.corners, first_.along);
  const Box word = Box::Around(
      std::array{words_.back().corners[0], last_.corners[0], last_.corners[2]}, first_.along);
  const Box own = Box::Around(one.corners, first_.along);
  const auto gap_from = [&](const Box& box) {
    return std::abs(box.Locate(own.middle).x) - (box.length + own.length) / 2;
  };
  // TeX leaves more room after a sentence.
  const bool ends_sentence = ocr::IsAmong(last_.code, U".:?!");
  return std::min(gap_from(before), gap_from(word)) < (ends_sentence ? 1.5 : 1) * em;
}

// Some programs draw no spaces, and some kern with them.
bool TextLayer::StartsWord(const Character& one) const {
  const bool is_measured = std::min(std::abs(one.along.x), std::abs(one.along.y)) < 1e-3 &&
                           Dot(one.origin - last_.origin, one.along) > 0 && one.code < 0x300 &&
                           last_.code < 0x300;
  if (!is_measured) return follows_space_;
  const double end = std::max(Dot(last_.cell[0], one.along), Dot(last_.cell[1], one.along));
  const double gap = (Dot(one.origin, one.along) - end) / one.em;
  // A letter that leans takes more room than it moves the pen by.
  const bool overhangs = std::ranges::any_of(
      last_.corners, [&](Vec corner) { return Dot(corner, one.along) > end - 0.01 * one.em; });
  return follows_space_ ? gap > 0.06 || overhangs : gap > 0.17;
}

void TextLayer::EndLine() {
  const std::vector<Spelling> spellings = std::exchange(words_, {});
  const bool is_text = std::exchange(unknown_, 0) == 0;
  for (void* object : std::exchange(own_objects_, {}))
    objects_.try_emplace(object, true).first->second &= is_text;
  if (!is_text || spellings.empty()) return;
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

std::vector<Line> TextLayer::Finish() {
  EndLine();
  return std::move(lines_);
}

}  // namespace skiff::document
