#ifndef SKIFF_CORE_OCR_JOIN_BOXES_H_
#define SKIFF_CORE_OCR_JOIN_BOXES_H_

#include <vector>

#include "vision.h"

namespace skiff::ocr {

// Makes one box of those that overlap along one line, which would otherwise be read in pieces, and
// partly twice. The longest come first, roughly. `whole` is the picture's bounds.
std::vector<Box> JoinBoxes(std::vector<Box> boxes, Rect whole);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_JOIN_BOXES_H_
