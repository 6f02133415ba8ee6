#ifndef SKIFF_CORE_OCR_OVERFLOWS_H_
#define SKIFF_CORE_OCR_OVERFLOWS_H_

#include <functional>

#include "page.h"

namespace skiff::ocr {

// A line that overflows its column up to the next is found together with the line beside it, or in
// pieces that overlap. This replaces those with the lines that are really there, as `read` gives
// them from the box of their ink.
void RereadOverflows(Page& page, const std::function<Line(const Box&)>& read);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_OVERFLOWS_H_
