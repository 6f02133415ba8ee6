#ifndef SKIFF_CORE_OCR_STRAYS_H_
#define SKIFF_CORE_OCR_STRAYS_H_

#include <span>
#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// Detectors pass over many a digit that stands alone, and take one in a frame for an ideograph. So
// each mark that has the size and shape of a letter, stands apart, and is in no line that reads
// well, is given to the reader itself. Those that it is sure are letters or digits become lines.
void AddStrays(std::span<const Rect> marks, const Picture& picture, LineReader& reader,
               std::vector<Line>& lines);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_STRAYS_H_
