// A paragraph may start with one large letter, which stands on its first line or beside several.
#ifndef SKIFF_CORE_OCR_INITIALS_H_
#define SKIFF_CORE_OCR_INITIALS_H_

#include <span>
#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// These move each such letter to the start of its paragraph's first line. The first is for lines
// whose text was given. A detector finds such a letter in part or not at all, so the second looks
// among the marks.
void JoinGivenInitials(std::vector<Line>& lines, Rect whole);
void AddInitials(std::span<const Rect> marks, Rect whole, LineReader& reader,
                 std::vector<Line>& lines);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_INITIALS_H_
