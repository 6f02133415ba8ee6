#ifndef SKIFF_CORE_OCR_LINE_PARTS_H_
#define SKIFF_CORE_OCR_LINE_PARTS_H_

#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// The box of a word of the line, as tall as the line's ink.
Box InkOf(const Word& word, const Line& line);

// Some of a line's words, as a line.
Line PartOf(const Line& line, Span words);

// A detector may run one box over a narrow gutter. This cuts each line that has a wide space just
// where, in the rows around it, one column of prose ends and the next begins. A line that
// overflows its column needs no wide space.
std::vector<Line> CutAtGutters(std::vector<Line> lines, Rect whole);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_LINE_PARTS_H_
