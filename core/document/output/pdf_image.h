#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_IMAGE_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_IMAGE_H_

#include <string>

#include "core/document/input/source.h"

namespace skiff::document {

struct PdfImage {
  // The body of its stream.
  std::string object;
  // From its own unit square to that of the page, which turns it as its file says.
  Affine placement;
};

// A JPEG keeps its bytes, and a picture every level.
PdfImage PdfImageOf(const OriginalPage& page, const CallLimits& limits);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_IMAGE_H_
