// What depends on the script in which a text is written. Texts are UTF-8.
#ifndef SKIFF_CORE_OCR_SCRIPT_H_
#define SKIFF_CORE_OCR_SCRIPT_H_

#include <string>
#include <string_view>
#include <vector>

namespace skiff::ocr {

// A byte that is not UTF-8 becomes U+FFFD.
std::u32string CodePointsOf(std::string_view text);
std::string Utf8Of(std::u32string_view code_points);

inline bool IsAmong(char32_t character, std::u32string_view some) {
  return some.find(character) != std::u32string_view::npos;
}

// True for Chinese, Japanese, Thai and their like, and for their punctuation.
bool IsWrittenWithoutSpaces(char32_t character);

bool EndsSentence(std::string_view text);

// Whether the word is in the list, in any case. That is in small letters, with a space on either
// side of each word.
bool IsListed(std::string_view word, std::string_view list);

struct LetterCounts {
  int letters() const { return left_to_right + right_to_left; }

  int left_to_right = 0;
  int right_to_left = 0;
  int digits = 0;
};
LetterCounts CountLetters(std::string_view text);

// Whether a quote that starts a word is an opening one, to the left of it.
bool HasWesternQuotes(std::string_view line);

// From the order in which a line's characters are seen, left to right, to that in which they are
// read. A line with letters of both directions takes that of its page.
std::string InLogicalOrder(std::string_view seen, bool is_page_right_to_left);
// For each word of that, its position among the words as they are seen.
std::vector<int> WordsInLogicalOrder(std::string_view seen, bool is_page_right_to_left);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_SCRIPT_H_
