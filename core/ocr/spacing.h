#ifndef SKIFF_CORE_OCR_SPACING_H_
#define SKIFF_CORE_OCR_SPACING_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vision.h"

namespace skiff::ocr {

// One of a recogniser's classes, where it was read.
struct Glyph {
  std::string_view text;
  // The column of pixels, counted from the start of the line.
  int column;
  // The most probability that a space had, between the glyph before and this one.
  float space_before;
};

// Glyphs with no space between them.
struct GlyphRun {
  std::string text;
  // Which of the line's glyphs they are, and the columns that their ink covers.
  Span glyphs;
  Span ink;
};

// The words of a line, which end wherever its glyphs stand apart. Recognisers that learnt mostly
// from Chinese leave many spaces out. `inked` is as from InkedColumns, and `height` is the line's.
std::vector<GlyphRun> WordsAmong(std::span<const Glyph> glyphs, const std::vector<bool>& inked,
                                 int height);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_SPACING_H_
