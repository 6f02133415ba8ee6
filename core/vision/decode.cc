#include "decode.h"

#include <array>

#include "failures.h"

namespace skiff {
namespace vision {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view kind;
  size_t offset;
  std::string_view bytes;
};

constexpr std::array kOtherKinds = {
    Signature{"a GIF image", 0, "GIF8"},      Signature{"a TIFF image", 0, "II*\0"sv},
    Signature{"a TIFF image", 0, "MM\0*"sv},  Signature{"a WebP image", 8, "WEBP"},
    Signature{"a HEIF image", 4, "ftyphei"},  Signature{"a HEIF image", 4, "ftypmif1"},
    Signature{"an AVIF image", 4, "ftypavi"}, Signature{"a JPEG 2000 image", 4, "jP  "},
    Signature{"a PDF document", 0, "%PDF"},
};

constexpr int64_t kMostImageMegabytes = kMaxImageBytes / 1'000'000;

Picture DecodeAny(ByteSource& source, const CallLimits& limits) {
  limits.CheckTime();
  const std::string_view bytes = source.Read(0, 16);
  if (bytes.starts_with("\xFF\xD8")) return DecodeJpeg(source, limits);
  if (bytes.starts_with("\x89PNG")) return DecodePng(source, limits);
  if (bytes.starts_with("BM")) return DecodeBmp(source, limits);
  for (const auto& [kind, offset, signature] : kOtherKinds) {
    if (bytes.size() > offset && bytes.substr(offset).starts_with(signature)) {
      Fail(ErrorCode::kUnimplemented, "it is ", kind, "; convert it to PNG, JPEG or BMP");
    }
  }
  Fail(ErrorCode::kDataLoss, bytes.empty() ? "it is empty" : "it is no JPEG, PNG or BMP image");
}

}  // namespace

Picture Decode(std::span<const std::byte> encoded, const CallLimits& limits) {
  if (std::ssize(encoded) > kMaxImageBytes)
    Fail(ErrorCode::kResourceExhausted, "it is past the limit of ", kMostImageMegabytes, " MB");
  ByteSource bytes(std::string_view(reinterpret_cast<const char*>(encoded.data()), encoded.size()));
  return DecodeAny(bytes, limits);
}

Picture DecodeFile(const std::filesystem::path& path, const CallLimits& limits) {
  ByteSource file(path, kMostImageMegabytes);
  return DecodeAny(file, limits);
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
