#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_FILE_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_FILE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/document/affine.h"

namespace skiff::document {

std::string PdfReference(int object);
// With no exponent, whatever the locale.
std::string PdfNumber(double number);
std::string PdfMatrix(const Affine& map);

// The numbered objects of a PDF, which leave as bytes as soon as they are made.
class PdfFile {
 public:
  PdfFile();

  // A number for an object that is put later.
  int Reserve();
  void Put(int object, std::string_view body);
  // An equal object that was added before is used again, as pages share their fonts.
  int Add(std::string_view body);
  // The body of a stream. `entries` are those of its dictionary, but for the length.
  static std::string Stream(std::string_view entries, std::string_view data);
  static std::string DeflatedStream(std::string_view data);

  // The bytes since the last call.
  std::string Take();
  // Forgets the objects since the last Take.
  void Undo();
  // All the rest.
  std::string Finish(int catalog);

 private:
  std::string pending_;
  int64_t bytes_taken_ = 0;
  size_t objects_taken_ = 0;
  // Where each object starts, from number 1 on.
  std::vector<int64_t> offsets_;
  // By the size and the hash of their bodies.
  std::map<std::pair<size_t, size_t>, int> added_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_FILE_H_
