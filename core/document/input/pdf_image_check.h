#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDF_IMAGE_CHECK_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDF_IMAGE_CHECK_H_

#include "core/document/input/pdf_objects.h"

namespace skiff::document {

// Skiff has no decoder for some codings, so the last word on those is PDFium's.
enum class ImageVerdict { kSound, kNeedsDecoding };

// Throws if the image is too large, or is damaged in a way that its coding shows.
ImageVerdict CheckImage(const PdfValue& image, const PdfObjects& objects, const CallLimits& limits);

[[noreturn]] void RefuseImage();

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDF_IMAGE_CHECK_H_
