#ifndef SKIFF_CORE_DOCUMENT_DESCRIBE_H_
#define SKIFF_CORE_DOCUMENT_DESCRIBE_H_

#include "core/document/layout/layout.h"
#include "core/ocr/page_reader.h"

namespace skiff::document {

// The page as the API gives it, but for its number.
DocumentPage Describe(const ocr::Page& page, const Layout& layout, const ocr::PageReader& reader,
                      const CallLimits& limits);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_DESCRIBE_H_
