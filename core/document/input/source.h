#ifndef SKIFF_CORE_DOCUMENT_INPUT_SOURCE_H_
#define SKIFF_CORE_DOCUMENT_INPUT_SOURCE_H_

#include <memory>
#include <string>
#include <vector>

#include "core/document/affine.h"
#include "core/document/input/pdf_objects.h"

namespace skiff::document {

inline constexpr int kMostPages = 100'000;

struct SourcePage {
  // Its pixels are square.
  Picture picture;
  // The text that the file has for it, less any that is plainly no text.
  std::vector<Line> own_lines = {};
  // If there are any: the picture as it would be without them.
  std::optional<Picture> ground = {};
};

// A page as its file has it, for a copy that loses nothing. An image sets one of the first two. A
// PDF sets the last, and the picture only where that is to replace what the page draws.
struct OriginalPage {
  std::optional<Picture> picture = {};
  std::string jpeg = {};
  // From the pixels of its SourcePage to its own space.
  Affine pixels_to_pdf = {};
};

// The pages of a file. Thread-safe. Errors leave the file and the page for the caller to name.
class Source {
 public:
  // The memory that `bytes` views, if any, must outlive the result.
  static std::unique_ptr<const Source> Open(ByteSource& bytes, const std::string& password);

  virtual ~Source() = default;

  virtual int page_count() const = 0;
  virtual SourcePage Page(int index, const CallLimits& limits) const = 0;
  // Without `keep_text`, a page that has text of its own is given as its picture, less its
  // annotations.
  virtual OriginalPage Original(int index, bool keep_text, const CallLimits& limits) const = 0;
  // Null but for a PDF.
  virtual const PdfObjects* objects() const { return nullptr; }
};

std::unique_ptr<const Source> OpenPdf(const ByteSource& bytes, const std::string& password);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_SOURCE_H_
