#ifndef SKIFF_CORE_OCR_LINE_PARTS_H_
#define SKIFF_CORE_OCR_LINE_PARTS_H_

#include <optional>
#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// The width of the gutter before `word`, if a column starts there with another just before it. The
// index is of the lines' ink.
std::optional<double> GutterBefore(const Box& word, const std::vector<Line>& lines,
                                   const GridIndex& index);

// The box of a word of the line, as tall as the line's ink.
Box InkOf(const Word& word, const Line& line);

// Some of a line's words, as a line.
Line PartOf(const Line& line, Span words);

// A detector may run one box over a narrow gutter. This cuts each line that has a wide space just
// where, in the rows around it, one column of prose ends and the next begins.
std::vector<Line> CutAtGutters(std::vector<Line> lines, Rect whole);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_LINE_PARTS_H_
