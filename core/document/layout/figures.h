#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_FIGURES_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_FIGURES_H_

#include <span>
#include <vector>

#include "core/document/layout/rules.h"

namespace skiff::document {

// Large patches of ink that is neither in the lines nor in `taken`, and that hold no more text than
// a picture's labels. None overlaps another.
std::vector<Area> FindFigures(const Frame& frame, const Lines& lines, const Rules& rules,
                              std::span<const Area> taken);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_FIGURES_H_
