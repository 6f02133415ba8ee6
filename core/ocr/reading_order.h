#ifndef SKIFF_CORE_OCR_READING_ORDER_H_
#define SKIFF_CORE_OCR_READING_ORDER_H_

#include <vector>

#include "skiff/ocr.h"

namespace skiff::ocr {

// Row by row, and along each row, in the direction in which most of the text runs. So a page may be
// skewed or turned, and vertical Chinese is read from the right.
void SortForReading(std::vector<TextLine>& lines);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_READING_ORDER_H_
