#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDF_OBJECTS_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDF_OBJECTS_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/document/names.h"
#include "core/document/pdf_value.h"

namespace skiff::document {

// The objects of a PDF, which PDFium does not show. Each is read when it is asked for.
class PdfObjects {
 public:
  // These throw if the file is encrypted, or its table of objects is damaged or unusual.
  explicit PdfObjects(const ByteSource& bytes) : bytes_(bytes) { Index(); }
  explicit PdfObjects(std::string file) : held_(std::move(file)), bytes_(std::string_view(held_)) {
    Index();
  }
  PdfObjects(const PdfObjects&) = delete;
  PdfObjects& operator=(const PdfObjects&) = delete;

  const PdfValue& trailer() const { return trailer_; }
  // A reference to each page.
  const std::vector<PdfValue>& pages() const { return pages_; }

  // What a reference refers to, or null. Any other value is itself.
  PdfValue Resolved(const PdfValue& value) { return Resolved(value, 0); }
  // With the entries that it inherits.
  PdfValue Page(int index);
  // The streams that draw a page, as references.
  std::vector<PdfValue> ContentsOf(const PdfValue& page);
  // Gives nothing if it has another filter than Deflate and ASCII85, and throws if it is damaged.
  std::optional<std::string> Decoded(const PdfValue& stream);

 private:
  // An object is at an offset, or within a stream, or is free.
  struct Entry {
    int64_t offset = 0;
    int64_t container = 0;
    std::string_view text = {};
  };

  void Index();
  // Reads a part of the table, and returns its trailer.
  PdfValue ReadSection(int64_t offset);
  void AddTable(PdfParser& table);
  void AddTableStream(const PdfValue& table);
  void AddEntry(int64_t object, Entry entry);
  void Unpack(int64_t container);
  void AddPages(const PdfValue& node, int depth, std::set<int64_t>& seen);
  PdfValue Resolved(const PdfValue& value, int depth);
  // From "1 0 obj" on.
  PdfValue ObjectIn(std::string_view text, int depth);

  std::string held_;
  ByteSource bytes_;
  // Offsets count from the header.
  int64_t header_ = 0;
  PdfValue trailer_;
  std::map<int64_t, Entry> entries_;
  // An object ends no later than the next one starts.
  std::set<int64_t> starts_;
  std::map<int64_t, std::string> unpacked_;
  int64_t unpacked_bytes_ = 0;
  std::vector<PdfValue> pages_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDF_OBJECTS_H_
