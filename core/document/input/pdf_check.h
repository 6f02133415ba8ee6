#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDF_CHECK_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDF_CHECK_H_

#include <mutex>
#include <set>

#include "core/document/input/pdf_image_check.h"
#include "core/document/input/pdf_resource_index.h"

namespace skiff::document {

// Goes through a page before PDFium does. That would draw what it can of a damaged one and say
// nothing, and would end the process if a vast one took all its memory. Thread-safe.
class PdfChecker {
 public:
  explicit PdfChecker(const PdfObjects& objects) : objects_(objects) {}

  // Throws if the page draws too much, or anything that it draws with is lost or damaged.
  ImageVerdict CheckPage(int index, const CallLimits& limits) const;

 private:
  class Visit;

  const PdfObjects& objects_;
  mutable PdfResourceIndex resources_{objects_};
  // Fonts are large, and serve many pages.
  mutable std::mutex mutex_;
  mutable std::set<int64_t> sound_fonts_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDF_CHECK_H_
