#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_BLANK_FONT_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_BLANK_FONT_H_

#include <map>
#include <string>
#include <string_view>

#include "core/document/output/pdf_file.h"

namespace skiff::document {

// A PDF font for any script, whose glyphs show nothing. Each fills a box that is one em tall, and
// as wide as is wanted.
class BlankFont {
 public:
  // How much of the box is below the baseline.
  static constexpr double kDescent = 0.2;

  // The part of a TJ array that spreads the characters from `pen` to `end`, in ems. It moves `pen`.
  std::string Encode(std::u32string_view text, double end, double& pen);
  // Puts the font, for all that has been encoded, as that object.
  void Put(int object, PdfFile& file) const;

 private:
  // A character, and the glyph of its width.
  using Letter = std::pair<char32_t, int>;

  // It may change the letter, if the codes are running out.
  int CodeOf(Letter& letter);
  std::string UnicodeMap() const;

  // They are given out from 1, as letters are met.
  std::map<Letter, int> codes_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_BLANK_FONT_H_
