#include "core/document/output/pdf_file.h"

#include "absl/hash/hash.h"
#include "absl/strings/str_format.h"
#include "core/document/names.h"
#include "core/document/zlib_streams.h"

namespace skiff::document {
namespace {

// The comment tells programs that the file is not text.
constexpr std::string_view kPdfHeader = "%PDF-1.7\n%\xE2\xE3\xCF\xD3\n";
// An offset has ten digits.
constexpr int64_t kMostPdfBytes = 9'900'000'000;

std::string Encrypted(std::string_view body, int object, const PdfCipher& cipher) {
  PdfParser parser(body);
  PdfValue value = parser.Value();
  if (const std::optional<std::string_view> rest = parser.StreamAndRest()) {
    value.stream = rest->substr(0, value["/Length"].number());
    value.Set("/Length", {});
  }
  cipher.Encrypt(value, object);
  return value.Written();
}

}  // namespace

std::string PdfReference(int object) { return absl::StrCat(object, " 0 R"); }

std::string PdfNumber(double number) {
  std::string text = absl::StrFormat("%.6f", std::isfinite(number) ? number : 0);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string PdfMatrix(const Affine& map) {
  std::string text;
  for (const Vec one : {map.x, map.y, map.origin})
    absl::StrAppend(&text, PdfNumber(one.x), " ", PdfNumber(one.y), " ");
  return text;
}

PdfFile::PdfFile(const PdfCipher* cipher) : pending_(kPdfHeader) {
  if (cipher != nullptr) cipher_ = *cipher;
  Keep();
}

int PdfFile::Reserve() {
  offsets_.push_back(0);
  return static_cast<int>(offsets_.size());
}

void PdfFile::Put(int object, std::string_view body) {
  const std::string encrypted = cipher_ ? Encrypted(body, object, *cipher_) : "";
  if (cipher_) body = encrypted;
  offsets_[object - 1] = size();
  if (size() + std::ssize(body) > kMostPdfBytes)
    Fail(ErrorCode::kResourceExhausted, "a PDF can have at most ", kMostPdfBytes / 1'000'000,
         " MB");
  absl::StrAppend(&pending_, object, " 0 obj\n", body, "\nendobj\n");
}

int PdfFile::Add(std::string_view body) {
  const std::pair key(body.size(), absl::HashOf(body));
  if (const auto found = added_.find(key); found != added_.end()) return found->second;
  const int object = Reserve();
  Put(object, body);
  return added_[key] = object;
}

std::string PdfFile::Stream(std::string_view entries, std::string_view data) {
  return absl::StrCat("<<", entries, "/Length ", data.size(), ">>\nstream\n", data, "\nendstream");
}

std::string PdfFile::DeflatedStream(std::string_view data) {
  return Stream("/Filter/FlateDecode", Deflated(data));
}

void PdfFile::Keep() {
  kept_bytes_ = size();
  kept_objects_ = static_cast<int>(offsets_.size());
}

void PdfFile::Undo() {
  pending_.resize(kept_bytes_ - bytes_taken_);
  offsets_.resize(kept_objects_);
  std::ranges::replace_if(offsets_, [&](int64_t offset) { return offset >= kept_bytes_; }, 0);
  std::erase_if(added_, [&](const auto& entry) { return entry.second > kept_objects_; });
}

std::string PdfFile::Take() {
  Keep();
  bytes_taken_ = size();
  return std::exchange(pending_, {});
}

std::string PdfFile::Finish(std::string_view trailer) {
  for (int object = 1; object <= std::ssize(offsets_); ++object) {
    if (offsets_[object - 1] == 0) Put(object, "null");
  }
  std::string encryption;
  // What says how to decrypt is not encrypted.
  if (const std::optional<PdfCipher> cipher = std::exchange(cipher_, std::nullopt)) {
    const int settings = Reserve();
    Put(settings, cipher->settings().Written());
    const std::string identity = PdfValue::String(cipher->identity()).text;
    encryption = absl::StrCat("/Encrypt ", PdfReference(settings), "/ID[", identity, identity, "]");
  }
  const int64_t table = size();
  absl::StrAppend(&pending_, "xref\n0 ", offsets_.size() + 1, "\n0000000000 65535 f \n");
  for (const int64_t offset : offsets_)
    absl::StrAppendFormat(&pending_, "%010d 00000 n \n", offset);
  absl::StrAppend(&pending_, "trailer\n<</Size ", offsets_.size() + 1, trailer, encryption,
                  ">>\nstartxref\n", table, "\n%%EOF\n");
  return Take();
}

}  // namespace skiff::document
