#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_RESOURCES_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_RESOURCES_H_

#include <span>

#include "core/document/input/pdf_resource_index.h"

namespace skiff::document {

// `resources` with only the images, forms, patterns and fonts that those streams may draw. Many
// programs give all pages one list, which would bring the other pages' contents along.
PdfValue ResourcesUsedBy(std::span<const PdfValue> streams, const PdfResources& resources,
                         const PdfObjects& objects);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_RESOURCES_H_
