// Where a draft's reading of a line needs a second look, and how that look is worked in.
#ifndef SKIFF_CORE_OCR_DOUBTS_H_
#define SKIFF_CORE_OCR_DOUBTS_H_

#include <vector>

#include "steps.h"

namespace skiff::ocr {

// The columns to read again, from left to right: each doubt with the letters around it. They start
// at whole steps, and stand apart. `inked` is as from InkedColumns, and `height` is the line's.
std::vector<Span> DoubtfulColumns(const Steps& steps, const std::vector<bool>& inked, int height);

// Puts the middle of `better`, which is a reading of `columns`, in the place of those `steps`.
// Returns false, and changes nothing, if the two agree nowhere near an end that is within the line.
bool Amend(Steps& steps, const Steps& better, Span columns, int width, int height);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_DOUBTS_H_
