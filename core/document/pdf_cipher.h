#ifndef SKIFF_CORE_DOCUMENT_PDF_CIPHER_H_
#define SKIFF_CORE_DOCUMENT_PDF_CIPHER_H_

#include <string>

#include "core/document/pdf_value.h"

namespace skiff::document {

// One file's encryption, by the standard security handler. A copy that is written with it has that
// file's two passwords and its restrictions.
class PdfCipher {
 public:
  // These are the trailer's /Encrypt, with no references left in it, and the first string of its
  // /ID. Throws if the pages need a password, and this is neither the user's nor the owner's.
  PdfCipher(PdfValue settings, std::string identity, const std::string& password);

  const PdfValue& settings() const { return settings_; }
  const std::string& identity() const { return identity_; }
  // Whether the file would lose no protection in one that has `other`, which may be null.
  bool IsCoveredBy(const PdfCipher* other) const;

  // These change an object's strings and its stream.
  void Decrypt(PdfValue& object, int64_t number, int64_t generation) const;
  void Encrypt(PdfValue& object, int64_t number) const;

 private:
  enum class Way { kEncrypt, kDecrypt };

  // These give nothing if the password is wrong.
  std::string KeyOfOldRevision(const std::string& password) const;
  std::string KeyOfUser(const std::string& padded, size_t size) const;
  std::string KeyOfNewRevision(const std::string& password) const;
  // Whether the crypt filter of that name changes anything.
  bool Hides(const PdfValue& filter) const;
  // Of this many bytes, whatever the file has.
  std::string Entry(const char* key, size_t size) const;
  // `salt` is made of the object's number and generation.
  void Convert(PdfValue& value, const std::string& salt, Way way) const;
  std::string Converted(std::string bytes, const PdfValue& filter, const std::string& salt,
                        Way way) const;

  PdfValue settings_;
  std::string identity_;
  // The one that opened it, which may be empty.
  std::string password_;
  int64_t revision_ = settings_["/R"].number();
  // Empty if it is not known.
  std::string key_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_PDF_CIPHER_H_
