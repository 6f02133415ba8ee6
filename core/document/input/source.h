#ifndef SKIFF_CORE_DOCUMENT_INPUT_SOURCE_H_
#define SKIFF_CORE_DOCUMENT_INPUT_SOURCE_H_

#include <memory>
#include <string>
#include <vector>

#include "core/document/affine.h"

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

// A page as its file has it, for a copy that loses nothing. Exactly one of the first three is set.
struct OriginalPage {
  std::optional<Picture> picture = {};
  std::string jpeg = {};
  // A PDF of this page alone, and the map from the pixels of its SourcePage to its own space.
  std::string pdf = {};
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
  // Without `keep_text`, a page that has text of its own is given as its picture. So is one with
  // layers, whose states a copy would lose.
  virtual OriginalPage Original(int index, bool keep_text, const CallLimits& limits) const = 0;
};

std::unique_ptr<const Source> OpenPdf(const ByteSource& bytes, const std::string& password);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_SOURCE_H_
