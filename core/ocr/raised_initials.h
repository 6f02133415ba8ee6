#ifndef SKIFF_CORE_OCR_RAISED_INITIALS_H_
#define SKIFF_CORE_OCR_RAISED_INITIALS_H_

#include <span>
#include <vector>

#include "vision.h"

namespace skiff::ocr {

// Whether no mark of about its size is beside it, as another letter of a large word would be. The
// index is by middle.
bool StandsAlone(Rect letter, std::span<const Rect> marks, const GridIndex& index);

// A large letter that stands on a paragraph's first line makes a detector find that line in pieces,
// or so tall and tilted that it takes in the second. This boxes the letter and the line anew.
std::vector<Box> WithRaisedInitialsApart(std::vector<Box> boxes, std::span<const Rect> marks,
                                         Rect whole, const CallLimits& limits);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_RAISED_INITIALS_H_
