#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_FILE_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_FILE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/document/affine.h"
#include "core/document/pdf_cipher.h"

namespace skiff::document {

std::string PdfReference(int object);
// With no exponent, whatever the locale.
std::string PdfNumber(double number);
std::string PdfMatrix(const Affine& map);

// The numbered objects of a PDF, which leave as bytes as soon as they are made.
class PdfFile {
 public:
  // Without a cipher, it is not encrypted.
  explicit PdfFile(const PdfCipher* cipher);

  const PdfCipher* cipher() const { return cipher_ ? &*cipher_ : nullptr; }

  // A number for an object that is put later. Until then it is null.
  int Reserve();
  void Put(int object, std::string_view body);
  // An equal object that was added before is used again.
  int Add(std::string_view body);
  // The body of a stream. `entries` are those of its dictionary, but for the length.
  static std::string Stream(std::string_view entries, std::string_view data);
  static std::string DeflatedStream(std::string_view data);

  // Undo forgets all that has been put since the last Keep.
  void Keep();
  void Undo();
  int kept_objects() const { return kept_objects_; }
  // Keeps the bytes since the last call, and returns them.
  std::string Take();
  // All the rest. `trailer` has its entries, but for the size and the encryption.
  std::string Finish(std::string_view trailer);

 private:
  int64_t size() const { return bytes_taken_ + std::ssize(pending_); }

  std::optional<PdfCipher> cipher_;
  std::string pending_;
  int64_t bytes_taken_ = 0;
  int64_t kept_bytes_ = 0;
  int kept_objects_ = 0;
  // Where each object starts, from number 1 on.
  std::vector<int64_t> offsets_;
  // By the size and the hash of their bodies.
  std::map<std::pair<size_t, size_t>, int> added_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_FILE_H_
