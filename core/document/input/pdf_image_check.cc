#include "core/document/input/pdf_image_check.h"

#include <utility>

#include "absl/strings/match.h"
#include "core/document/byte_order.h"
#include "core/document/input/fax_check.h"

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
    if (!IsSoundFax(data.substr(18), {.columns = side(0), .fewest_rows = side(4)}, limits))
      RefuseImage();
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

FaxForm FaxFormOf(const PdfValue& settings, int64_t rows) {
  const PdfValue& columns = settings["/Columns"];
  return {.k = settings["/K"].number(),
          .columns = columns.is_null() ? 1728 : columns.number(),
          .fewest_rows = rows,
          .aligns_rows = settings["/EncodedByteAlign"].is("true")};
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
  const PdfObjects::Unpacked data = objects.Unpack(image, limits, width * height);
  // Some programs leave out the last row.
  const int64_t rows = height - 1;
  if (data.coding.name.empty()) {
    const int64_t bits =
        std::min<int64_t>(number("/BitsPerComponent"), 16) * FewestColoursOf(image, objects);
    if (std::ssize(data.bytes) < width * bits / 8 * rows) RefuseImage();
    return ImageVerdict::kSound;
  }
  if (data.coding.name == "/CCITTFaxDecode") {
    if (!IsSoundFax(data.bytes, FaxFormOf(data.coding.settings, rows), limits)) RefuseImage();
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
