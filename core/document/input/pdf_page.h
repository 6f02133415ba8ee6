#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDF_PAGE_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDF_PAGE_H_

#include <vector>

#include "core/document/affine.h"
#include "core/document/input/pdfium.h"

namespace skiff::document {

// One page of a PDF, as pixels. It must go before its turn does.
class PdfPage {
 public:
  PdfPage(const pdfium::Turn& pdfium, pdfium::Handle document, int index);

  const Affine& pixels_to_pdf() const { return pixels_to_pdf_; }
  bool has_text() const { return has_text_; }

  // Throws if PDFium cannot. It would leave such an image out, and say nothing.
  void DecodeImages(const CallLimits& limits) const;
  // A scan has the pixels that it was stored with, and any other page 200 to the inch.
  Picture Render(const CallLimits& limits) const;
  // The same without annotations and fields, from a document in which no PdfPage has met a field.
  Picture RenderBare(pdfium::Handle untouched, int index, const CallLimits& limits) const;
  // As in SourcePage. From then on, Render does not draw them.
  std::vector<Line> TakeLines(const CallLimits& limits);

 private:
  // `outer` is the map from the space that the object is in to the page's.
  void Survey(pdfium::Handle object, const Affine& outer, int depth);
  void ChooseSize();
  Picture Render(pdfium::Handle page, int flags, const CallLimits& limits) const;

  const pdfium::Turn& pdfium_;
  pdfium::Owned page_;
  Vec points_;
  std::vector<pdfium::Handle> images_;
  // Pixels to a point: in the finest image that is of some size, and in the finest that may be a
  // scan.
  double finest_ = 0;
  double finest_scan_ = 0;
  int drawn_objects_ = 0;
  bool has_text_ = false;
  Rect bounds_;
  Affine pixels_to_pdf_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDF_PAGE_H_
