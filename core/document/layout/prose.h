#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_PROSE_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_PROSE_H_

#include <span>
#include <vector>

#include "core/document/layout/part.h"
#include "core/document/layout/type.h"

namespace skiff::document {

// What a layout model takes an area for.
struct Zone {
  BlockKind kind;
  Area area;
};

// Cuts lines, which are in reading order and of one column, into titles, paragraphs and lists.
// `body` is the type of the page's running text.
std::vector<Part> ProseOf(const Lines& lines, const Frame& frame, const Type& body,
                          std::span<const Zone> zones, std::span<const Area> insets);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_PROSE_H_
