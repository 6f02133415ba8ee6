#ifndef SKIFF_CORE_OCR_RAISED_INITIALS_H_
#define SKIFF_CORE_OCR_RAISED_INITIALS_H_

#include <span>
#include <vector>

#include "vision.h"

namespace skiff::ocr {

// The letter's bounds, widened over the marks of about its size that are beside it. The index is by
// middle.
Rect LargeWordOf(Rect letter, std::span<const Rect> marks, const GridIndex& index);

// A large letter or word that stands on a paragraph's first line makes a detector find that line in
// pieces, or so tall and tilted that it takes in the second. This boxes it and the line anew.
std::vector<Box> WithRaisedInitialsApart(std::vector<Box> boxes, std::span<const Rect> marks,
                                         Rect whole, const CallLimits& limits);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_RAISED_INITIALS_H_
