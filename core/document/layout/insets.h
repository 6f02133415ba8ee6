// An inset is a figure or a table that a paragraph narrows to flow around.
#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_INSETS_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_INSETS_H_

#include <optional>

#include "core/document/layout/frame.h"

namespace skiff::document {

// The lines that the prose flows around too, from the top. Either may be empty.
struct Captions {
  Lines above;
  Lines below;
};

// Gives none if no sentence flows around the area, or if it flows around more than captions.
std::optional<Captions> CaptionsIfInset(const Area& area, const Lines& lines, const Frame& frame);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_INSETS_H_
