#ifndef SKIFF_CORE_OCR_LINE_SEARCH_H_
#define SKIFF_CORE_OCR_LINE_SEARCH_H_

#include <span>
#include <vector>

#include "detector.h"

namespace skiff::ocr {

// The boxes of all the lines of a picture, whatever their size. A detector sees text only within a
// few octaves of size. So after a first look at the whole, with `margin` around it, it looks again
// wherever marks are still unexplained, at the scale that suits them. `threads` is as in
// LoadOptions.
std::vector<Box> FindLines(const Detector& detector, const Sheet& sheet, int margin,
                           std::span<const Rect> marks, int threads, const CallLimits& limits);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_LINE_SEARCH_H_
