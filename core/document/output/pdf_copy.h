#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_COPY_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_COPY_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/document/input/pdf_resource_index.h"
#include "core/document/output/pdf_catalog.h"
#include "core/document/output/pdf_file.h"

namespace skiff::document {

// What is laid over a page that is copied.
struct Overlay {
  // Gives a stream to draw before the page's own, from the name that its one font has there.
  absl::FunctionRef<std::string(std::string_view font_name)> contents;
  int font;
  // If it is not zero, that stream draws this image as /Scan, in the place of the page's own.
  int image;
  // Entries for the page's dictionary: its parent, and how much further to turn it, in degrees.
  int parent;
  int rotation;
};

// Copies pages of one PDF to another, each with all that it uses. Nothing is copied twice.
class PdfCopier {
 public:
  // Those that the forms of earlier files have taken. CopyCatalog adds this one's.
  using FieldNames = std::set<std::string>;

  PdfCopier(const PdfObjects& from, PdfFile& to, FieldNames& field_names);

  // Returns the new page's number. If it throws, undo the file.
  int CopyPage(int index, const Overlay& overlay);
  // Copies the bookmarks, form fields and layers of those pages. If they `are_alone` in the new
  // file, and are all the pages in order, it copies the rest of the catalog too.
  PdfCatalog CopyCatalog(bool are_alone);

 private:
  PdfValue PageWith(int index, const Overlay& overlay);
  std::vector<Bookmark> BookmarksUnder(const PdfValue& parent, bool are_all_kept, int depth,
                                       std::set<int64_t>& seen);
  // The page and the view that a destination means, if it is a name. Anything else is itself.
  PdfValue Explicit(const PdfValue& destination);
  void AddDestinations(const PdfValue& node, int depth, std::set<int64_t>& seen);
  // With references to the new file's objects, which wait to be copied.
  PdfValue Renumbered(PdfValue value);
  void CopyWaiting();
  PdfValue FreeFieldName(const PdfValue& own);

  const PdfObjects& from_;
  PdfResourceIndex resources_{from_};
  PdfFile& to_;
  FieldNames& field_names_;
  FieldNames own_field_names_;
  PdfValue catalog_;
  std::map<std::string, PdfValue> destinations_;
  // These go by the old numbers. A page that is referred to has a new one, but may never be copied.
  std::map<int64_t, int> numbers_;
  std::vector<int64_t> waiting_;
  std::set<int64_t> copied_pages_;
  // By their new numbers. They wait until it is known which of their kids are copied.
  std::map<int, PdfValue> parent_fields_;
  bool is_in_order_ = true;
  bool has_pictures_ = false;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_COPY_H_
