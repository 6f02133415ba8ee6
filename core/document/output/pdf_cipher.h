#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_PDF_CIPHER_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_PDF_CIPHER_H_

#include <string>
#include <string_view>

#include "core/document/input/source.h"

namespace skiff::document {

// AES-256, as revision 6 of the standard security handler has it. Nobody has the owner's password.
class PdfCipher {
 public:
  explicit PdfCipher(const PdfLock& lock);

  // The trailer's entries.
  const std::string& entries() const { return entries_; }
  // An object's body, with its strings and its stream encrypted.
  std::string Encrypted(std::string_view body) const;

 private:
  std::string Sealed(std::string bytes) const;
  void SealStrings(PdfValue& value) const;

  std::string key_;
  std::string entries_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_PDF_CIPHER_H_
