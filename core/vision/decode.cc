#include "decode.h"

#include "absl/strings/match.h"
#include "failures.h"
#include "tiff_file.h"

namespace skiff {
namespace vision {
namespace {

using namespace std::string_view_literals;

template <class Kind>
struct Signature {
  bool IsIn(std::string_view start) const {
    return start.size() > offset && start.substr(offset).starts_with(bytes);
  }

  Kind kind;
  size_t offset;
  std::string_view bytes;
};

constexpr Signature<FileKind> kKinds[] = {
    {FileKind::kJpeg, 0, "\xFF\xD8"}, {FileKind::kPng, 0, "\x89PNG"},
    {FileKind::kBmp, 0, "BM"},        {FileKind::kGif, 0, "GIF8"},
    {FileKind::kWebp, 8, "WEBP"},     {FileKind::kTiff, 0, "II*\0"sv},
    {FileKind::kTiff, 0, "MM\0*"sv},  {FileKind::kTiff, 0, "II+\0"sv},
    {FileKind::kTiff, 0, "MM\0+"sv},
};

constexpr Signature<const char*> kOtherKinds[] = {
    {"a HEIF image", 4, "ftyphei"},
    {"a HEIF image", 4, "ftypmif1"},
    {"an AVIF image", 4, "ftypavi"},
    {"a JPEG 2000 image", 4, "jP  "},
};

constexpr int64_t kMostImageMegabytes = kMaxImageBytes / 1'000'000;

[[noreturn]] void RefuseDocument(std::string_view kind) {
  Fail(ErrorCode::kUnimplemented, "it is ", kind,
       ", and not one image; a DocumentReader reads those");
}

Picture DecodeOnlyPage(ByteSource& bytes, const CallLimits& limits) {
  const TiffFile file(bytes, /*most_pages=*/1);
  if (file.page_count() > 1) RefuseDocument("a TIFF of several pages");
  return WithSquarePixels(file.Page(0, limits), limits);
}

}  // namespace

FileKind KindOf(ByteSource& bytes) {
  // Mail programs and web servers leave things before the start of a PDF, and viewers allow that.
  const std::string_view start = bytes.Read(0, 1024);
  for (const auto& signature : kKinds) {
    if (signature.IsIn(start)) return signature.kind;
  }
  for (const auto& signature : kOtherKinds) {
    if (signature.IsIn(start))
      Fail(ErrorCode::kUnimplemented, "it is ", signature.kind, "; convert it to PNG or JPEG");
  }
  if (absl::StrContains(start, "%PDF-")) return FileKind::kPdf;
  Fail(ErrorCode::kDataLoss,
       start.empty() ? "it is empty" : "it is no JPEG, PNG, TIFF, WebP, GIF, BMP or PDF file");
}

void CheckFileSize(int64_t bytes) {
  if (bytes > kMaxImageBytes)
    Fail(ErrorCode::kResourceExhausted, "it is past the limit of ", kMostImageMegabytes, " MB");
}

Picture Decode(ByteSource& bytes, const CallLimits& limits) {
  limits.CheckTime();
  CheckFileSize(bytes.size());
  switch (KindOf(bytes)) {
    case FileKind::kBmp:
      return DecodeBmp(bytes, limits);
    case FileKind::kGif:
      return DecodeGif(bytes, limits);
    case FileKind::kJpeg:
      return DecodeJpeg(bytes, limits);
    case FileKind::kPng:
      return DecodePng(bytes, limits);
    case FileKind::kTiff:
      return DecodeOnlyPage(bytes, limits);
    case FileKind::kWebp:
      return DecodeWebp(bytes, limits);
    case FileKind::kPdf:
      break;
  }
  RefuseDocument("a PDF document");
}

Picture Decode(std::span<const std::byte> encoded, const CallLimits& limits) {
  ByteSource bytes(std::string_view(reinterpret_cast<const char*>(encoded.data()), encoded.size()));
  return Decode(bytes, limits);
}

Picture DecodeFile(const std::filesystem::path& path, const CallLimits& limits) {
  ByteSource file(path, kMostImageMegabytes);
  return Decode(file, limits);
}

Turn TurnInExif(std::string_view tiff) {
  constexpr uint32_t kOrientationTag = 0x112;
  constexpr size_t kEntryBytes = 12;
  const bool is_big_endian = tiff.starts_with("MM");
  const auto number = [&](size_t offset, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size && offset + size <= tiff.size(); ++i) {
      value = value << 8 | static_cast<uint8_t>(tiff[offset + (is_big_endian ? i : size - 1 - i)]);
    }
    return value;
  };
  const size_t directory = number(4, 4);
  for (size_t i = 0; i < number(directory, 2); ++i) {
    const size_t entry = directory + 2 + i * kEntryBytes;
    const uint32_t value = number(entry + 8, 2);
    if (number(entry, 2) == kOrientationTag && value >= 1 && value <= 8)
      return static_cast<Turn>(value);
  }
  return Turn::kNone;
}

}  // namespace vision

Tensor DecodeImage(std::span<const std::byte> encoded) {
  return vision::About("the image", [&] { return vision::Decode(encoded, {}).AsTensor(); });
}

Tensor ReadImage(const std::filesystem::path& path) {
  return vision::About(vision::Quoted(path),
                       [&] { return vision::DecodeFile(path, {}).AsTensor(); });
}

}  // namespace skiff
