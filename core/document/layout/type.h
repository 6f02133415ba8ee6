// What a line's pixels say of its type.
#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_TYPE_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_TYPE_H_

#include "core/document/layout/frame.h"

namespace skiff::document {

struct Type {
  // That of most of the characters of some lines, of which there is at least one.
  static Type Of(const Lines& lines, const Frame& frame);

  // Roughly the em, whichever letters the lines happen to have.
  double size;
  // The width of the strokes, as a share of that.
  double weight;
};

// Whether there is a dot or a square just ahead of the text in `row`. Detectors pass bullets over.
bool HasBulletAhead(const Area& row, const Frame& frame);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_TYPE_H_
