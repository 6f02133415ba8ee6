#ifndef SKIFF_CORE_OCR_READING_ORDER_H_
#define SKIFF_CORE_OCR_READING_ORDER_H_

#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// Sorts the lines of an upright picture: prose column by column, and all else row by row. Long
// lines that run up or down the picture, such as a note in the margin, come last.
void SortForReading(std::vector<Line>& lines, const Picture& picture, bool is_right_to_left);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_READING_ORDER_H_
