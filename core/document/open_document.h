#ifndef SKIFF_CORE_DOCUMENT_OPEN_DOCUMENT_H_
#define SKIFF_CORE_DOCUMENT_OPEN_DOCUMENT_H_

#include <filesystem>
#include <memory>
#include <string>

#include "core/document/input/source.h"
#include "core/document/layout/layout.h"
#include "core/ocr/page_reader.h"

namespace skiff {
namespace document {

// What a DocumentReader has loaded.
struct Models {
  Models(const std::filesystem::path& detector, const std::filesystem::path& recognizer,
         const DocumentOptions& options)
      : reader(detector, recognizer, options.ocr_options),
        layout(options),
        use_own_text(options.use_own_text) {}

  ocr::PageReader reader;
  Layout layout;
  bool use_own_text;
};

}  // namespace document

class Document::Impl {
 public:
  // Returns `body(index)` for the page of that number. An error names the page.
  template <class Body>
  auto OnPage(int number, const Body& body) const {
    const int count = source->page_count();
    if (number < 1 || number > count) {
      document::Fail(
          ErrorCode::kInvalidArgument, subject(), " has no page ", number,
          count == 1 ? "; it has only page 1" : absl::StrCat("; its pages are 1 to ", count));
    }
    return document::About(count == 1 ? subject() : absl::StrCat(subject(), ", page ", number),
                           [&] { return body(number - 1); });
  }

  std::string subject() const { return path.empty() ? "the document" : document::Quoted(path); }

  std::shared_ptr<const document::Models> models;
  // One of these is empty.
  std::filesystem::path path = {};
  std::string bytes = {};
  std::unique_ptr<const document::Source> source = nullptr;
};

}  // namespace skiff

#endif  // SKIFF_CORE_DOCUMENT_OPEN_DOCUMENT_H_
