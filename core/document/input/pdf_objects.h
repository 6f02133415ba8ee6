#ifndef SKIFF_CORE_DOCUMENT_INPUT_PDF_OBJECTS_H_
#define SKIFF_CORE_DOCUMENT_INPUT_PDF_OBJECTS_H_

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/document/input/pdf_filters.h"
#include "core/document/names.h"
#include "core/document/pdf_cipher.h"

namespace skiff::document {

// What a page's drawing, or any other stream but an image, may unpack to.
inline constexpr int64_t kMostUnpackedBytes = 256'000'000;

// Where a PDF says that its table of objects is. Throws if the file is cut short.
int64_t OffsetOfTable(ByteSource bytes);

[[noreturn]] void RefuseLostObject();

// The objects of a PDF, which PDFium does not show. Each is read and decrypted when it is asked
// for. Thread-safe.
class PdfObjects {
 public:
  struct Unpacked {
    std::string bytes;
    // The coding that an image's bytes are still in, if any.
    PdfFilter coding;
  };

  // If the file's table of objects is wrong, the file is searched for them.
  PdfObjects(const ByteSource& bytes, const std::string& password, bool is_table_wrong);

  const PdfValue& trailer() const { return trailer_; }
  // Null if the file is not encrypted.
  const PdfCipher* cipher() const { return cipher_ ? &*cipher_ : nullptr; }
  // A reference to each page.
  const std::vector<PdfValue>& pages() const { return pages_; }

  // What a reference refers to, or null. Any other value is itself.
  PdfValue Resolved(const PdfValue& value) const { return Found(value, 0).value_or(PdfValue()); }
  // The same, but it throws if the object has been lost. One that a sound table lacks is null.
  PdfValue Required(const PdfValue& value) const;
  // With the entries that it inherits.
  PdfValue Page(int index) const;
  // The streams that draw a page, as references.
  std::vector<PdfValue> ContentsOf(const PdfValue& page) const;
  // Throws if it is damaged or too large. An image of some `pixels` may be larger, and its samples
  // stay as they were predicted.
  Unpacked Unpack(const PdfValue& stream, const CallLimits& limits, int64_t pixels = 0) const;

 private:
  // An object is at an offset, or within a stream, or is free.
  struct Entry {
    int64_t offset = 0;
    int64_t container = 0;
    std::string_view text = {};
  };

  static constexpr int kDeepestPageTree = 1024;

  // These, which find the objects, are in pdf_index.cc. The first two return the streams that hold
  // objects.
  std::vector<int64_t> ReadTable();
  std::vector<int64_t> Search();
  void Complete(const std::vector<int64_t>& containers, const std::string& password);
  // Reads a part of the table, and returns its trailer.
  PdfValue ReadSection(int64_t offset);
  void AddTable(PdfParser& table);
  void AddTableStream(const PdfValue& table);
  void AddEntry(int64_t object, Entry entry);
  void AddObjectsIn(int64_t container);
  void AddPages(const PdfValue& node, int depth, std::set<int64_t>& seen);

  // Gives nothing if it has been lost.
  std::optional<PdfValue> Found(const PdfValue& value, int depth) const;
  // With the references within it resolved too, down to that depth.
  PdfValue WhollyResolved(const PdfValue& value, int depth) const;
  // From "1 0 obj" on.
  PdfValue ObjectIn(std::string_view text, int depth) const;
  // Offsets count from the header.
  std::string BytesAt(int64_t offset, int64_t count) const;

  mutable std::mutex reading_;
  mutable ByteSource bytes_;
  int64_t header_ = 0;
  bool was_searched_ = false;
  PdfValue trailer_;
  std::optional<PdfCipher> cipher_;
  std::map<int64_t, Entry> entries_;
  // An object ends no later than the next one starts.
  std::set<int64_t> starts_;
  std::map<int64_t, std::string> unpacked_;
  int64_t unpacked_bytes_ = 0;
  std::vector<PdfValue> pages_;
  // The page tree's inner nodes, less their kids, which each page would otherwise parse again.
  std::map<int64_t, PdfValue> branches_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_INPUT_PDF_OBJECTS_H_
