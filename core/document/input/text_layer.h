#ifndef SKIFF_CORE_DOCUMENT_INPUT_TEXT_LAYER_H_
#define SKIFF_CORE_DOCUMENT_INPUT_TEXT_LAYER_H_

#include <array>
#include <string>
#include <vector>

#include "core/document/names.h"

namespace skiff::document {

// Gathers a PDF's characters, in the order in which they are drawn, into words and lines.
class TextLayer {
 public:
  // All is in the page's pixels.
  struct Character {
    // A code point, or half of one as in UTF-16. Zero if the font does not say.
    char32_t code = 0;
    // On the baseline.
    Vec origin;
    Vec along;
    double em = 0;
    std::array<Vec, 4> corners;
  };

  explicit TextLayer(Rect page) : page_(page) {}

  void Add(Character one);
  // Lines with characters that stand for no text are left out, for OCR to read.
  std::vector<Line> Lines() &&;

 private:
  struct Spelling {
    std::u32string text;
    std::vector<Vec> corners;
  };

  bool ContinuesLine(const Character& one) const;
  void EndLine();

  Rect page_;
  std::vector<Line> lines_;
  // The line so far: its words, and its first and last characters.
  std::vector<Spelling> words_;
  Character first_;
  Character last_;
  bool follows_space_ = false;
  int unknown_ = 0;
  char32_t high_surrogate_ = 0;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_TEXT_LAYER_H_
