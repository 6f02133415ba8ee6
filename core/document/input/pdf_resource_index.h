#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDF_RESOURCE_INDEX_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDF_RESOURCE_INDEX_H_

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/document/input/pdf_objects.h"

namespace skiff::document {

// What a page or a form can draw with, by name.
struct PdfResources {
  struct Entry {
    // As it is written.
    PdfValue name;
    PdfValue value;
  };
  // By their names, unescaped.
  using List = std::map<std::string, Entry>;

  // Those that can hold images or text.
  static constexpr std::array<std::string_view, 5> kKinds = {"/XObject", "/Font", "/Pattern",
                                                             "/Shading", "/ExtGState"};

  // Null unless the list of that kind, by its position, has the name.
  const Entry* Find(size_t kind, const std::string& name) const;

  // One for each kind, or null.
  std::array<std::shared_ptr<const List>, kKinds.size()> lists;
  PdfValue others;
};

// Reads a list only once, since thousands of pages or forms may share one. Thread-safe.
class PdfResourceIndex {
 public:
  explicit PdfResourceIndex(const PdfObjects& objects) : objects_(objects) {}

  // From the value of a /Resources. Throws if a part of it is lost.
  PdfResources Of(const PdfValue& resources);
  // Forgets what has not been used since the last call, so that memory does not grow with the
  // pages.
  void TurnPage();

 private:
  // By the objects' numbers.
  struct Known {
    std::map<int64_t, PdfResources> resources;
    std::map<int64_t, std::shared_ptr<const PdfResources::List>> lists;
  };

  std::shared_ptr<const PdfResources::List> ListOf(const PdfValue& list) const;

  const PdfObjects& objects_;
  std::mutex mutex_;
  Known recent_;
  Known earlier_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDF_RESOURCE_INDEX_H_
