#ifndef SKIFF_CORE_OCR_MARKS_H_
#define SKIFF_CORE_OCR_MARKS_H_

#include <vector>

#include "vision.h"

namespace skiff::ocr {

// A mark is a patch of sharp edges on plain ground, light or dark: a letter, a word whose letters
// touch, or something else that looks like one. Marks are found at full size and with no model, so
// they show where there may be text of any size, and how large it is.
std::vector<Rect> FindMarks(const Picture& picture, const CallLimits& limits);

// Whether a mark is strong ink on even paper, as little in a photograph of anything else is.
bool IsPrinted(const Picture& picture, Rect mark);

// How tall the letters of a mark are, in whichever direction it runs.
int LetterSize(Rect mark);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_MARKS_H_
