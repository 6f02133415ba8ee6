#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_COPY_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_COPY_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/document/output/pdf_file.h"

namespace skiff::document {

// What is laid over a page that is copied.
struct Overlay {
  // Gives a stream to draw after the page's own, from the name that its one font has there.
  absl::FunctionRef<std::string(std::string_view font_name)> contents;
  int font;
  // Entries for the page's dictionary: its parent, and how much further to turn it, in degrees.
  int parent;
  int rotation;
};

// Copies the page of a file that PDFium has written, with all that it uses, and returns its number.
// Only PDFium's plain syntax is understood: no object streams, encryption or updates.
int CopyOnlyPage(std::string_view pdf, const Overlay& overlay, PdfFile& to);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_COPY_H_
