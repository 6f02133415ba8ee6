#include "core/document/input/pdf_image_check.h"

#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "core/document/byte_order.h"
#include "core/vision/tiff_file.h"

namespace skiff::document {
namespace {

std::string_view TakeBytes(std::string_view& rest, uint64_t count) {
  if (count > rest.size()) RefuseImage();
  return std::exchange(rest, rest.substr(count)).substr(0, count);
}

uint64_t TakeNumber(std::string_view& rest, int count) { return NumberIn(TakeBytes(rest, count)); }

// The arithmetic coder of JBIG2 and JPEG 2000 never puts a byte above 0x8F after 0xFF. Other data
// does so about once in 600 bytes.
void CheckCodedData(std::string_view data) {
  constexpr int kStartOfPacket = 0x91;
  constexpr int kEndOfPacketHeader = 0x92;
  constexpr int kEndOfData = 0xAC;
  for (size_t at = 0; at + 1 < data.size(); ++at) {
    if (data[at] != '\xFF') continue;
    const int next = static_cast<uint8_t>(data[at + 1]);
    if (next == kStartOfPacket) {
      at += 5;
    } else if (next > 0x8F && next != kEndOfPacketHeader && next != kEndOfData) {
      RefuseImage();
    }
  }
}

// By annex A of ISO 15444-1.
void CheckJpeg2000(std::string_view rest) {
  constexpr std::string_view kStartOfTile = "\xFF\x90";
  constexpr std::string_view kStartOfData = "\xFF\x93";
  constexpr std::string_view kEnd = "\xFF\xD9";
  const auto skip_segments = [](std::string_view& segments, std::string_view up_to) {
    while (!segments.starts_with(up_to)) {
      if (TakeNumber(segments, 2) < 0xFF00) RefuseImage();
      TakeBytes(segments, TakeNumber(segments, 2) - 2);
    }
  };
  TakeBytes(rest, rest.find("\xFF\x4F\xFF\x51"));
  TakeBytes(rest, 2);
  skip_segments(rest, kStartOfTile);
  while (rest.starts_with(kStartOfTile)) {
    std::string_view header = rest;
    TakeBytes(header, 6);
    // The last part of a tile need not give its length.
    const uint64_t length = TakeNumber(header, 4);
    std::string_view part = TakeBytes(rest, length != 0 ? length : rest.rfind(kEnd));
    skip_segments(part, kStartOfData);
    CheckCodedData(part.substr(kStartOfData.size()));
  }
  if (!rest.empty() && !rest.starts_with(kEnd)) RefuseImage();
}

enum class FaxCoding { kRuns, kGroup3, kGroup3In2d, kGroup4 };

// libtiff knows a fax only as a TIFF.
void CheckFax(std::string_view data, FaxCoding coding, int64_t width, int64_t height,
              const CallLimits& limits) {
  constexpr int64_t kHeaderSize = 8;
  const std::array<std::array<int64_t, 2>, 7> tags = {{
      {/*ImageWidth*/ 256, width},
      {/*ImageLength*/ 257, height},
      {/*Compression*/ 259, coding == FaxCoding::kRuns     ? 2
                            : coding == FaxCoding::kGroup4 ? 4
                                                           : 3},
      {/*PhotometricInterpretation*/ 262, 0},
      {/*StripOffsets*/ 273, kHeaderSize},
      {/*StripByteCounts*/ 279, std::ssize(data)},
      {/*T4Options*/ 292, coding == FaxCoding::kGroup3In2d ? 1 : 0},
  }};
  std::string tiff =
      absl::StrCat("II", LowBytesOf(42, 2), LowBytesOf(kHeaderSize + std::ssize(data), 4), data,
                   LowBytesOf(std::ssize(tags), 2));
  // Each is one number of four bytes.
  for (const auto& [tag, value] : tags)
    tiff += LowBytesOf(tag, 2) + LowBytesOf(4, 2) + LowBytesOf(1, 4) + LowBytesOf(value, 4);
  tiff += LowBytesOf(0, 4);
  vision::TiffFile(ByteSource(std::string_view(tiff)), 1).Page(0, limits);
}

// By section 7 of ITU-T T.88.
void CheckJbig2Segment(uint64_t type, std::string_view data, const CallLimits& limits) {
  // No segment has more settings than this before its data.
  constexpr size_t kLongestSettings = 64;
  const bool is_symbols = type == 0;
  const bool is_text = type >= 4 && type <= 7;
  const bool is_bitmap = type >= 36 && type <= 39;
  if (data.size() < kLongestSettings || !(is_symbols || is_text || is_bitmap)) return;
  const bool is_arithmetic = (data[is_symbols ? 1 : is_text ? 18 : 17] & 1) == 0;
  if (is_arithmetic) {
    CheckCodedData(data.substr(kLongestSettings));
    // The coder adapts too quickly to write so many zeros.
    if (absl::StrContains(data, std::string(256, '\0'))) RefuseImage();
  } else if (is_bitmap) {
    const auto side = [&](size_t at) { return static_cast<int64_t>(NumberIn(data.substr(at, 4))); };
    CheckFax(data.substr(18), FaxCoding::kGroup4, side(0), side(4), limits);
  }
}

void CheckJbig2(std::string_view rest, const CallLimits& limits) {
  constexpr size_t kShortestHeader = 11;
  while (rest.size() >= kShortestHeader) {
    const uint64_t number = TakeNumber(rest, 4);
    const uint64_t flags = TakeNumber(rest, 1);
    uint64_t referred = TakeNumber(rest, 1);
    if (referred >> 5 == 7) {
      referred = (referred & 31) << 24 | TakeNumber(rest, 3);
      TakeBytes(rest, referred / 8 + 1);
    } else {
      referred >>= 5;
    }
    const int page_size = (flags & 64) != 0 ? 4 : 1;
    TakeBytes(rest, referred * (number <= 256 ? 1 : number <= 65536 ? 2 : 4) + page_size);
    const uint64_t length = TakeNumber(rest, 4);
    // Only a decoder can find the end of this one.
    if (length == 0xFFFF'FFFF) return;
    CheckJbig2Segment(flags & 63, TakeBytes(rest, length), limits);
  }
}

// libtiff has not all of a PDF's kinds of fax.
std::optional<FaxCoding> CodingOf(const PdfObjects::Unpacked& fax) {
  const int64_t kind = fax.coding.settings["/K"].number();
  const bool is_aligned = fax.coding.settings["/EncodedByteAlign"].is("true");
  const bool marks_rows = fax.bytes.starts_with('\0');
  if (kind < 0 && !is_aligned) return FaxCoding::kGroup4;
  if (kind >= 0 && marks_rows) return kind == 0 ? FaxCoding::kGroup3 : FaxCoding::kGroup3In2d;
  if (kind == 0 && is_aligned) return FaxCoding::kRuns;
  return std::nullopt;
}

// Whether Skiff's own decoder, which is stricter than PDFium's, can judge the JPEG.
bool IsUsualJpeg(ByteSource bytes, int64_t height) try {
  return ReadJpegHeader(bytes).height == height;
} catch (const Error&) {
  return false;
}

int64_t FewestColoursOf(const PdfValue& image, const PdfObjects& objects) {
  const PdfValue space = objects.Resolved(image["/ColorSpace"]);
  if (space.first().is("/ICCBased"))
    return std::clamp<int64_t>(
        objects.Resolved(space.members.empty() ? space : space.members.back())["/N"].number(), 1,
        4);
  return space.is("/DeviceCMYK") ? 4 : space.first().text.ends_with("RGB") ? 3 : 1;
}

ImageVerdict Judge(const PdfValue& image, const PdfObjects& objects, const CallLimits& limits) {
  const auto number = [&](const char* key) {
    return std::max<int64_t>(objects.Resolved(image[key]).number(), 1);
  };
  const int64_t width = number("/Width");
  const int64_t height = number("/Height");
  vision::CheckImageSize(width, height);
  // Rules and patterns are often tiny images, and a page is worth reading without one.
  constexpr int64_t kFewestPixels = 1024;
  if (width * height < kFewestPixels) return ImageVerdict::kSound;

  const PdfObjects::Unpacked data = objects.Unpack(image, limits, width * height);
  // Some programs leave out the last row.
  const int64_t rows = std::max<int64_t>(height - 1, 1);
  if (data.coding.name.empty()) {
    const int64_t bits =
        std::min<int64_t>(number("/BitsPerComponent"), 16) * FewestColoursOf(image, objects);
    if (std::ssize(data.bytes) < width * bits / 8 * rows) RefuseImage();
    return ImageVerdict::kSound;
  }
  if (data.coding.name == "/CCITTFaxDecode") {
    const PdfValue& columns = data.coding.settings["/Columns"];
    if (const std::optional<FaxCoding> coding = CodingOf(data))
      CheckFax(data.bytes, *coding, columns.is_null() ? 1728 : columns.number(), rows, limits);
    return ImageVerdict::kSound;
  }
  if (ByteSource bytes{std::string_view(data.bytes)};
      data.coding.name == "/DCTDecode" && IsUsualJpeg(bytes, height)) {
    DecodeJpeg(bytes, limits);
    return ImageVerdict::kSound;
  }
  if (data.coding.name == "/JPXDecode") CheckJpeg2000(data.bytes);
  if (data.coding.name == "/JBIG2Decode") {
    CheckJbig2(objects.Unpack(data.coding.settings["/JBIG2Globals"], limits).bytes, limits);
    CheckJbig2(data.bytes, limits);
  }
  return ImageVerdict::kNeedsDecoding;
}

}  // namespace

void RefuseImage() { Fail(ErrorCode::kDataLoss, "an image on it is damaged"); }

ImageVerdict CheckImage(const PdfValue& image, const PdfObjects& objects,
                        const CallLimits& limits) try {
  return Judge(image, objects, limits);
} catch (const Error& error) {
  if (error.code() == ErrorCode::kDataLoss) RefuseImage();
  Fail(error.code(), "an image on it: ", error.what());
}

}  // namespace skiff::document
