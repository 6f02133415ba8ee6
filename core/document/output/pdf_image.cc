#include "core/document/output/pdf_image.h"

#include "core/document/output/pdf_file.h"
#include "core/document/zlib_streams.h"

namespace skiff::document {
namespace {

std::string ImageEntries(int width, int height, int components, int bits) {
  return absl::StrCat("/Type/XObject/Subtype/Image/Width ", width, "/Height ", height,
                      "/ColorSpace/Device",
                      components == 1   ? "Gray"
                      : components == 3 ? "RGB"
                                        : "CMYK",
                      "/BitsPerComponent ", bits);
}

// In a PDF, y runs up.
Affine PlacementOf(vision::Turn turn) {
  constexpr Affine kPlacements[] = {{{1, 0}, {0, 1}, {0, 0}},   {{-1, 0}, {0, 1}, {1, 0}},
                                    {{-1, 0}, {0, -1}, {1, 1}}, {{1, 0}, {0, -1}, {0, 1}},
                                    {{0, -1}, {-1, 0}, {1, 1}}, {{0, -1}, {1, 0}, {0, 1}},
                                    {{0, 1}, {1, 0}, {0, 0}},   {{0, 1}, {-1, 0}, {1, 0}}};
  return kPlacements[static_cast<int>(turn) - 1];
}

PdfImage JpegImage(const std::string& jpeg) {
  ByteSource bytes{std::string_view(jpeg)};
  const vision::JpegHeader header = ReadJpegHeader(bytes);
  return {
      PdfFile::Stream(
          absl::StrCat(ImageEntries(header.width, header.height, header.components, 8),
                       "/Filter/DCTDecode", header.is_inverted ? "/Decode[1 0 1 0 1 0 1 0]" : ""),
          jpeg),
      PlacementOf(header.turn)};
}

bool IsBlackAndWhite(const Picture& picture) {
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const uint8_t level = picture.Level(x, y);
      if ((level != 0 && level != 255) || picture.Level(x, y, 1) != level ||
          picture.Level(x, y, 2) != level)
        return false;
    }
  }
  return true;
}

// Each row is stored as its difference from the one above, as in a PNG.
PdfImage LosslessImage(const Picture& picture, const CallLimits& limits) {
  constexpr char kFromAbove = 2;
  const bool is_bilevel = IsBlackAndWhite(picture);
  const int components = is_bilevel ? 1 : picture.channels();
  const int bits = is_bilevel ? 1 : 8;
  const int row_bytes = (picture.width() * components * bits + 7) / 8;
  std::vector<uint8_t> row(row_bytes);
  std::vector<uint8_t> above(row_bytes);
  std::string coded(1 + row_bytes, kFromAbove);
  int y = 0;
  const std::string data = Deflated([&]() -> std::string_view {
    if (y == picture.height()) return {};
    limits.CheckTime();
    const uint8_t* own = row.data();
    if (is_bilevel) {
      std::ranges::fill(row, 0);
      for (int x = 0; x < picture.width(); ++x)
        row[x >> 3] |= (picture.Level(x, y) & 0x80) >> (x & 7);
    } else {
      own = picture.Row(y, 0, picture.width(), row.data());
    }
    for (int i = 0; i < row_bytes; ++i)
      coded[1 + i] = static_cast<char>(own[i] - std::exchange(above[i], own[i]));
    ++y;
    return coded;
  });
  return {PdfFile::Stream(
              absl::StrCat(ImageEntries(picture.width(), picture.height(), components, bits),
                           "/Filter/FlateDecode/DecodeParms<</Predictor 12/Colors ", components,
                           "/BitsPerComponent ", bits, "/Columns ", picture.width(), ">>"),
              data),
          PlacementOf(vision::Turn::kNone)};
}

}  // namespace

PdfImage PdfImageOf(const OriginalPage& page, const CallLimits& limits) {
  return page.picture ? LosslessImage(*page.picture, limits) : JpegImage(page.jpeg);
}

}  // namespace skiff::document
