#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_SEARCHABLE_PDF_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_SEARCHABLE_PDF_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/document/input/source.h"
#include "core/document/output/blank_font.h"
#include "core/document/output/pdf_copy.h"

namespace skiff::document {

// Pages as they were, each with invisible text over the words that OCR read on it.
class SearchablePdf {
 public:
  // These return the file's next bytes. A page that fails leaves nothing behind.
  std::string Add(const std::shared_ptr<const Source>& source, const DocumentPage& page,
                  const CallLimits& limits);
  std::string Finish();

 private:
  // The first two objects, which are put last.
  static constexpr int kPageTree = 1;
  static constexpr int kFont = 2;

  void TurnTo(const std::shared_ptr<const Source>& source);
  int CopyPage(const OriginalPage& original, const DocumentPage& page, const CallLimits& limits);
  int AddImagePage(const OriginalPage& original, const DocumentPage& page,
                   const CallLimits& limits);
  // A page that is copied has its own text already.
  std::string TextOf(const DocumentPage& page, bool is_copied, const Affine& pixels_to_pdf,
                     std::string_view font_name);
  std::string TextOf(const DocumentPage::Line& line);

  // The first page decides its passwords and restrictions.
  std::optional<PdfFile> file_;
  PdfCopier::FieldNames field_names_;
  PdfCatalog catalog_;
  // The source of the latest page, where its pages start, and its copier if it is a PDF.
  std::shared_ptr<const Source> source_;
  size_t first_of_source_ = 0;
  std::unique_ptr<PdfCopier> copier_;
  BlankFont font_;
  std::vector<int> pages_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_SEARCHABLE_PDF_H_
