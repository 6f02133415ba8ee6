#ifndef SKIFF_CORE_DOCUMENT_FIND_LINES_H_
#define SKIFF_CORE_DOCUMENT_FIND_LINES_H_

#include "core/document/input/source.h"
#include "core/ocr/page_reader.h"

namespace skiff::document {

// The page's own lines, if they say what it shows, and by OCR whatever they do not cover.
ocr::Page FindLines(SourcePage page, const ocr::PageReader& reader, const CallLimits& limits);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_FIND_LINES_H_
