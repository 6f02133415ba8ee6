#include "script.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "bidi.h"
#include "utf8proc.h"

namespace skiff::ocr {
namespace {

std::u32string Reversed(std::u32string text) {
  std::ranges::reverse(text);
  return text;
}

}  // namespace

std::u32string CodePointsOf(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) {
    int32_t character = 0;
    const ptrdiff_t bytes = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                             std::ssize(text), &character);
    characters += bytes > 0 ? static_cast<char32_t>(character) : U'\uFFFD';
    text.remove_prefix(std::max<ptrdiff_t>(bytes, 1));
  }
  return characters;
}

bool HasWesternQuotes(std::string_view line) {
  return std::ranges::none_of(CodePointsOf(line), IsWrittenWithoutSpaces) &&
         CountLetters(line).right_to_left == 0;
}

bool EndsSentence(std::string_view text) {
  return std::ranges::any_of(std::array{".", "!", "?", ":", ".\"", ".”", "。", "！", "？"},
                             [&](std::string_view end) { return text.ends_with(end); });
}

bool IsListed(std::string_view word, std::string_view list) {
  return absl::StrContains(list, absl::StrCat(" ", absl::AsciiStrToLower(word), " "));
}

std::string Utf8Of(std::u32string_view code_points) {
  std::string text;
  for (const char32_t character : code_points) {
    std::array<uint8_t, 4> bytes{};
    const ptrdiff_t count = utf8proc_encode_char(static_cast<int32_t>(character), bytes.data());
    text.append(bytes.begin(), bytes.begin() + count);
  }
  return text;
}

bool IsWrittenWithoutSpaces(char32_t character) {
  constexpr std::array<std::array<char32_t, 2>, 9> kRanges = {{
      {0x0E00, 0x109F},    // Thai, Lao, Tibetan and Myanmar
      {0x1780, 0x17FF},    // Khmer
      {0x2E80, 0x312F},    // Radicals, punctuation, kana and bopomofo
      {0x3190, 0x9FFF},    // Ideographs
      {0xF900, 0xFAFF},    // Compatibility ideographs
      {0xFE10, 0xFE1F},    // Vertical forms
      {0xFE30, 0xFE4F},    // Compatibility forms
      {0xFF00, 0xFF9F},    // Full-width forms and half-width kana
      {0x20000, 0x3FFFF},  // Rare ideographs
  }};
  return std::ranges::any_of(
      kRanges, [&](auto range) { return character >= range[0] && character <= range[1]; });
}

LetterCounts CountLetters(std::string_view text) {
  LetterCounts counts;
  for (const char32_t character : CodePointsOf(text)) {
    const int type = utf8proc_get_property(static_cast<int32_t>(character))->bidi_class;
    if (type == UTF8PROC_BIDI_CLASS_L) ++counts.left_to_right;
    if (type == UTF8PROC_BIDI_CLASS_R || type == UTF8PROC_BIDI_CLASS_AL) ++counts.right_to_left;
    if (type == UTF8PROC_BIDI_CLASS_EN || type == UTF8PROC_BIDI_CLASS_AN) ++counts.digits;
  }
  return counts;
}

std::string InLogicalOrder(std::string_view seen, bool is_page_right_to_left) {
  const LetterCounts counts = CountLetters(seen);
  if (counts.right_to_left == 0) return std::string(seen);
  const bool is_right_to_left = is_page_right_to_left || counts.left_to_right == 0;
  const std::u32string visual = CodePointsOf(seen);
  // Reordering mostly undoes itself. But how a number is ordered depends on the letter that is read
  // before it, which may be the one on its right.
  std::u32string logical = Displayed(visual, is_right_to_left);
  if (Displayed(logical, is_right_to_left) != visual) {
    std::u32string from_the_right = Reversed(Displayed(Reversed(visual), is_right_to_left));
    if (Displayed(from_the_right, is_right_to_left) == visual) logical = std::move(from_the_right);
  }
  return Utf8Of(logical);
}

std::vector<int> WordsInLogicalOrder(std::string_view seen, bool is_page_right_to_left) {
  const LetterCounts counts = CountLetters(seen);
  const bool is_right_to_left =
      counts.right_to_left > 0 && (is_page_right_to_left || counts.left_to_right == 0);
  const std::u32string logical = CodePointsOf(InLogicalOrder(seen, is_page_right_to_left));
  std::vector<int> word_at(logical.size());
  for (int word = 0; const int i : DisplayOrder(logical, is_right_to_left))
    word_at[i] = logical[i] == ' ' ? word++ : word;
  std::vector<int> order;
  for (size_t i = 0; i < logical.size(); ++i) {
    if (i == 0 || logical[i - 1] == ' ') order.push_back(word_at[i]);
  }
  return order;
}

}  // namespace skiff::ocr
