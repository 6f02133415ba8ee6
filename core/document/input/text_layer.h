#ifndef SKIFF_CORE_DOCUMENT_INPUT_TEXT_LAYER_H_
#define SKIFF_CORE_DOCUMENT_INPUT_TEXT_LAYER_H_

#include <array>
#include <map>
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
    // Of its ink; and two opposite ones of the room that it takes, if it is level or upright.
    std::array<Vec, 4> corners;
    std::array<Vec, 2> cell;
    // What draws it.
    void* object = nullptr;
  };

  explicit TextLayer(Rect page) : page_(page) {}

  void Add(Character one);
  // Lines with characters that stand for no text are left out, for OCR to read.
  std::vector<Line> Finish();
  // For each object, whether all that it draws is in those lines.
  const std::map<void*, bool>& objects() const { return objects_; }

 private:
  struct Spelling {
    std::u32string text;
    std::vector<Vec> corners;
  };

  bool ContinuesLine(const Character& one) const;
  bool StartsWord(const Character& one) const;
  void EndLine();

  Rect page_;
  std::vector<Line> lines_;
  std::map<void*, bool> objects_;
  // The line so far: its words, and its first and last characters.
  std::vector<Spelling> words_;
  std::vector<void*> own_objects_;
  Character first_;
  Character last_;
  bool follows_space_ = false;
  int unknown_ = 0;
  char32_t high_surrogate_ = 0;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_TEXT_LAYER_H_
