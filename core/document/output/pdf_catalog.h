#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_CATALOG_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_CATALOG_H_

#include <string>
#include <vector>

#include "core/document/output/pdf_file.h"
#include "core/document/pdf_value.h"

namespace skiff::document {

// A reference to an object of the file that is being written. A copier takes it for a word.
inline PdfValue NewReference(int object) { return PdfValue::Word(PdfReference(object)); }

struct Bookmark {
  // But for those that link it to other bookmarks.
  PdfValue entries = {};
  bool is_open = false;
  std::vector<Bookmark> children = {};
};

// What a PDF holds besides its pages.
struct PdfCatalog {
  // Lists are joined. Otherwise this one's entries prevail.
  void Append(PdfCatalog other);
  // Puts it into the file, and returns the trailer's entries.
  std::string Put(int page_tree, PdfFile& file) const;

  PdfValue entries;
  std::vector<Bookmark> bookmarks;
  PdfValue information;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_CATALOG_H_
