#include "script.h"

#include <algorithm>
#include <array>
#include <new>
#include <vector>

#include "fribidi/fribidi.h"

namespace skiff::ocr {
namespace {

using Characters = std::vector<FriBidiChar>;

// `text` as Unicode's bidirectional algorithm shows it: brackets mirrored, and no letter reshaped.
Characters Displayed(Characters text, FriBidiParType direction) {
  const auto size = static_cast<FriBidiStrIndex>(text.size());
  std::vector<FriBidiCharType> types(size);
  std::vector<FriBidiBracketType> brackets(size);
  std::vector<FriBidiLevel> levels(size);
  fribidi_get_bidi_types(text.data(), size, types.data());
  fribidi_get_bracket_types(text.data(), size, types.data(), brackets.data());
  if (fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), size, &direction,
                                          levels.data()) == 0)
    throw std::bad_alloc();
  fribidi_shape_mirroring(levels.data(), size, text.data());
  if (fribidi_reorder_line(0, types.data(), size, 0, direction, levels.data(), text.data(),
                           nullptr) == 0)
    throw std::bad_alloc();
  return text;
}

Characters Reversed(Characters text) {
  std::ranges::reverse(text);
  return text;
}

}  // namespace

std::u32string CodePointsOf(std::string_view text) {
  Characters characters(text.size() + 1);
  const FriBidiStrIndex count =
      fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, text.data(),
                                 static_cast<FriBidiStrIndex>(text.size()), characters.data());
  return {characters.begin(), characters.begin() + count};
}

std::string Utf8Of(std::u32string_view code_points) {
  const Characters characters(code_points.begin(), code_points.end());
  std::string text(4 * characters.size() + 1, '\0');
  text.resize(fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, characters.data(),
                                         static_cast<FriBidiStrIndex>(characters.size()),
                                         text.data()));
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
    const FriBidiCharType type = fribidi_get_bidi_type(character);
    if (FRIBIDI_IS_LETTER(type))
      ++(FRIBIDI_IS_RTL(type) ? counts.right_to_left : counts.left_to_right);
    if (FRIBIDI_IS_NUMBER(type)) ++counts.digits;
  }
  return counts;
}

std::string InLogicalOrder(std::string_view seen, bool is_page_right_to_left) {
  const LetterCounts counts = CountLetters(seen);
  if (counts.right_to_left == 0) return std::string(seen);
  const FriBidiParType direction =
      is_page_right_to_left || counts.left_to_right == 0 ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
  const std::u32string code_points = CodePointsOf(seen);
  const Characters visual(code_points.begin(), code_points.end());
  // Reordering mostly undoes itself. But how a number is ordered depends on the letter that is read
  // before it, which may be the one on its right.
  Characters logical = Displayed(visual, direction);
  if (Displayed(logical, direction) != visual) {
    Characters from_the_right = Reversed(Displayed(Reversed(visual), direction));
    if (Displayed(from_the_right, direction) == visual) logical = std::move(from_the_right);
  }
  return Utf8Of(std::u32string(logical.begin(), logical.end()));
}

}  // namespace skiff::ocr
