#ifndef SKIFF_CORE_OCR_SPACING_H_
#define SKIFF_CORE_OCR_SPACING_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skiff::ocr {

// One of a recogniser's classes, where it was read.
struct Glyph {
  std::string_view text;
  // The column of pixels, counted from the start of the line.
  int column;
  // The most probability that a space had, between the glyph before and this one.
  float space_before;
};

// The text of a line, with a space wherever its words stand apart, and none at its ends.
// Recognisers that learnt mostly from Chinese leave many out. `inked` is as from InkedColumns, and
// `height` is the line's.
std::string SpacedText(std::span<const Glyph> glyphs, const std::vector<bool>& inked, int height);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_SPACING_H_
