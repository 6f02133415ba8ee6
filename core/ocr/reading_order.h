#ifndef SKIFF_CORE_OCR_READING_ORDER_H_
#define SKIFF_CORE_OCR_READING_ORDER_H_

#include <span>
#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// Lines that are read from the top down, and across any gutters: a stretch of one column, or a
// table.
using Region = std::vector<Line*>;

// The lines of an upright picture: prose column by column, and all else row by row. Long lines that
// run up or down the picture, such as a note in the margin, come last, and so do watermarks.
// `insets` are the pictures that prose is known to flow around.
std::vector<Region> InReadingOrder(std::span<Line* const> lines, const Picture& picture,
                                   bool is_right_to_left, std::span<const Rect> insets = {});

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_READING_ORDER_H_
