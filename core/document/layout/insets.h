// An inset is a figure or a table that a paragraph narrows to flow around.
#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_INSETS_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_INSETS_H_

#include "core/document/layout/frame.h"

namespace skiff::document {

// Whether a sentence runs on between a line beside the area and one above or below it.
bool IsInset(const Area& area, const Lines& lines, const Frame& frame);

// The few lines close under an inset that keep within its width, from the top.
Lines CaptionOf(const Area& inset, Lines lines, const Frame& frame);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_INSETS_H_
