// Windows bitmaps: with a palette, plain or run-length coded, or with 16, 24 or 32 bits of colour.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "decode.h"
#include "failures.h"
#include "transparency.h"

namespace skiff::vision {
namespace {

class BmpReader {
 public:
  BmpReader(ByteSource& bytes, const CallLimits& limits) : bytes_(bytes), limits_(limits) {
    const int64_t header_bytes = Number(kFileHeaderBytes, 4);
    const bool is_os2 = header_bytes == 12;
    if (!is_os2 && (header_bytes < 40 || header_bytes > 124))
      Damaged("its header has no known size");
    width_ = is_os2 ? Number(18, 2) : static_cast<int32_t>(Number(18, 4));
    const int64_t height = is_os2 ? Number(20, 2) : static_cast<int32_t>(Number(22, 4));
    if (width_ <= 0 || height == 0) Damaged("it has no pixels");
    height_ = std::abs(height);
    is_top_down_ = height < 0;
    CheckImageSize(width_, height_);
    start_ = Number(10, 4);
    bits_ = static_cast<int>(Number(is_os2 ? 24 : 28, 2));
    coding_ = is_os2 ? kPlain : Number(30, 4);
    if (!IsKnownKind()) {
      Fail(ErrorCode::kUnimplemented, "it is a BMP with ", bits_, " bits a pixel and compression ",
           coding_, "; convert it to PNG");
    }
    bits_ <= 8 ? ReadPalette(kFileHeaderBytes + header_bytes, is_os2 ? 3 : 4)
               : ReadMasks(header_bytes);
  }

  Picture Read() {
    const bool has_runs = coding_ == kRuns8 || coding_ == kRuns4;
    const bool has_alpha = masks_[3] != 0;
    pixel_bytes_ = has_alpha ? 4 : 3;
    if (!has_runs) ColorAt(start_ + (height_ - 1) * stride(), width_ - 1);  // Throws if cut.
    limits_.CheckDecodedBytes(width_ * height_ * pixel_bytes_);
    Picture picture(static_cast<int>(width_), static_cast<int>(height_), pixel_bytes_);
    has_runs ? ReadRuns(picture) : ReadRows(picture);
    // Many programs declare an alpha channel and leave it at zero.
    if (has_alpha && uses_alpha_) Flatten(picture, limits_);
    return picture;
  }

 private:
  using Color = std::array<uint8_t, 4>;  // BGRA
  enum : int64_t { kPlain, kRuns8, kRuns4, kMasks, kMasksWithAlpha = 6 };
  static constexpr int64_t kFileHeaderBytes = 14;

  [[noreturn]] static void Damaged(std::string_view fault) {
    Fail(ErrorCode::kDataLoss, "the BMP is damaged or cut short: ", fault);
  }

  int64_t Number(int64_t offset, int size) const {
    const std::string_view bytes = bytes_.Read(offset, size);
    if (std::ssize(bytes) < size) Damaged("it ends too soon");
    int64_t value = 0;
    while (size-- > 0) value = value << 8 | static_cast<uint8_t>(bytes[size]);
    return value;
  }

  bool IsKnownKind() const {
    if (coding_ == kMasks || coding_ == kMasksWithAlpha) return bits_ == 16 || bits_ == 32;
    if (coding_ == kRuns8 || coding_ == kRuns4) return bits_ == (coding_ == kRuns8 ? 8 : 4);
    return coding_ == kPlain &&
           (bits_ == 24 || (bits_ <= 32 && std::has_single_bit<unsigned>(bits_)));
  }

  void ReadPalette(int64_t offset, int entry_bytes) {
    for (int i = 0; i < 1 << bits_ && offset + entry_bytes <= start_; ++i, offset += entry_bytes) {
      for (int c = 0; c < 3; ++c) palette_[i][c] = Number(offset + c, 1);
    }
  }

  void ReadMasks(int64_t header_bytes) {
    if (coding_ == kPlain) {
      masks_ = bits_ == 16 ? Masks{0x1F, 0x3E0, 0x7C00, 0} : Masks{0xFF, 0xFF00, 0xFF0000, 0};
      return;
    }
    const bool has_alpha = header_bytes >= 56 || coding_ == kMasksWithAlpha;
    const auto mask = [&](int64_t offset) { return static_cast<uint32_t>(Number(offset, 4)); };
    masks_ = {mask(62), mask(58), mask(54), has_alpha ? mask(66) : 0};
  }

  // Pixel `index` of those that are packed from `offset` on.
  Color ColorAt(int64_t offset, int64_t index) const {
    const int64_t bit = index * bits_;
    if (bits_ <= 8)
      return palette_[Number(offset + bit / 8, 1) >> (8 - bits_ - bit % 8) & ((1 << bits_) - 1)];
    const int64_t value = Number(offset + bit / 8, bits_ / 8);
    Color color = {};
    for (int c = 0; c < 4; ++c) {
      if (masks_[c] == 0) continue;
      const int shift = std::countr_zero(masks_[c]);
      const int64_t most = masks_[c] >> shift;
      const int64_t level = value >> shift & most;
      color[c] = most == 255 ? level : (level * 255 + most / 2) / most;
    }
    return color;
  }

  int64_t stride() const { return (width_ * bits_ + 31) / 32 * 4; }

  void Set(const Picture& picture, int64_t x, int64_t row, Color color) {
    if (x >= width_) return;
    uses_alpha_ |= color[3] != 0;
    std::swap(color[0], color[2]);
    const auto y = static_cast<int>(is_top_down_ ? row : height_ - 1 - row);
    std::copy_n(color.begin(), pixel_bytes_, picture.mutable_row(y) + x * pixel_bytes_);
  }

  template <class ColorOf>
  void Fill(const Picture& picture, const ColorOf& color_of) {
    for (int64_t row = 0; row < height_; ++row) {
      limits_.CheckTime();
      for (int64_t x = 0; x < width_; ++x) Set(picture, x, row, color_of(x, row));
    }
  }

  void ReadRows(const Picture& picture) {
    Fill(picture, [&](int64_t x, int64_t row) { return ColorAt(start_ + row * stride(), x); });
  }

  // Pairs of a count and what to repeat. After a count of zero comes a command, or a count of
  // pixels.
  void ReadRuns(const Picture& picture) {
    enum { kEndOfRow, kEndOfImage, kSkip };
    Fill(picture, [&](int64_t, int64_t) { return palette_[0]; });
    for (int64_t at = start_, x = 0, row = 0; row < height_;) {
      limits_.CheckTime();
      const int64_t count = Number(at, 1);
      const int64_t code = Number(at + 1, 1);
      at += 2;
      if (count > 0) {
        for (int64_t i = 0; i < count; ++i)
          Set(picture, x++, row, ColorAt(at - 1, i % (8 / bits_)));
      } else if (code == kEndOfRow || code == kEndOfImage) {
        x = 0;
        row = code == kEndOfRow ? row + 1 : height_;
      } else if (code == kSkip) {
        x += Number(at++, 1);
        row += Number(at++, 1);
      } else {
        for (int64_t i = 0; i < code; ++i) Set(picture, x++, row, ColorAt(at, i));
        at += (code * bits_ + 15) / 16 * 2;
      }
    }
  }

  using Masks = std::array<uint32_t, 4>;

  ByteSource& bytes_;
  const CallLimits& limits_;
  int64_t width_;
  int64_t height_;
  bool is_top_down_;
  int64_t start_;
  int bits_;
  int64_t coding_;
  std::array<Color, 256> palette_ = {};
  Masks masks_ = {};
  int pixel_bytes_ = 0;
  bool uses_alpha_ = false;
};

}  // namespace

Picture DecodeBmp(ByteSource& bytes, const CallLimits& limits) {
  return BmpReader(bytes, limits).Read();
}

}  // namespace skiff::vision
