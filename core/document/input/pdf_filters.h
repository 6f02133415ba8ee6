#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDF_FILTERS_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDF_FILTERS_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/document/pdf_value.h"

namespace skiff::document {

struct PdfFilter {
  // With its name in full.
  static PdfFilter Of(const PdfValue& name, PdfValue settings);

  // Whether it can hold any data. The others are the codings of images.
  bool is_packing() const;
  // Gives `take` the bytes as they come. Throws if they are damaged.
  void Unpack(std::string_view packed, absl::FunctionRef<void(std::string_view)> take) const;
  // What was packed may have been the differences between neighbouring samples.
  std::string WithoutPrediction(std::string unpacked) const;

  std::string name;
  PdfValue settings;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDF_FILTERS_H_
