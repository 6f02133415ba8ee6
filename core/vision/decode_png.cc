#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

#include "decode.h"
#include "failures.h"
#include "feed.h"
#include "png.h"
#include "transparency.h"

namespace skiff::vision {
namespace {

class PngReader {
 public:
  PngReader(ByteSource& bytes, const CallLimits& limits)
      : feed_(bytes, limits),
        limits_(limits),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Abandon,
                                    [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {}
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  Picture Read() {
    if (info_ == nullptr) throw std::bad_alloc();
    Call([&] {
      png_set_read_fn(png_, this, Supply);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      // Texts and profiles are of no use here, and may inflate to any size.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                  reinterpret_cast<png_const_bytep>("eXIf\0pHYs"), 2);
      png_read_info(png_, info_);
    });
    const auto width = static_cast<int>(png_get_image_width(png_, info_));
    const auto height = static_cast<int>(png_get_image_height(png_, info_));
    CheckImageSize(width, height);
    int passes = 0;
    Call([&] {
      png_set_expand(png_);
      png_set_scale_16(png_);
      if ((png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0 ||
          png_get_valid(png_, info_, PNG_INFO_tRNS) != 0) {
        png_set_gray_to_rgb(png_);
      }
      passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const int pixel_bytes = png_get_channels(png_, info_);
    limits_.CheckDecodedBytes(int64_t{width} * height * pixel_bytes);
    Picture picture(width, height, pixel_bytes);
    Call([&] {
      for (int i = 0; i < passes * height; ++i) {
        limits_.CheckTime();
        png_read_row(png_, picture.mutable_row(i % height), nullptr);
      }
    });
    if (pixel_bytes == 4) Flatten(picture, limits_);
    picture.set_dots_per_inch({1.0 * png_get_x_pixels_per_inch(png_, info_),
                               1.0 * png_get_y_pixels_per_inch(png_, info_)});
    return picture.Turned(ExifTurn());
  }

 private:
  static void Supply(png_structp png, png_bytep to, size_t size) {
    PngReader& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
    const std::string_view bytes = reader.feed_.Next(static_cast<int64_t>(size));
    if (bytes.size() < size) png_error(png, "it ends too soon");
    std::ranges::copy(bytes, to);
  }

  static void Abandon(png_structp png, const char* message) {
    auto& kept = static_cast<PngReader*>(png_get_error_ptr(png))->message_;
    std::snprintf(kept.data(), kept.size(), "%s", message);
    png_longjmp(png, 1);
  }

  // libpng leaves by longjmp, so `calls` must hold nothing that has a destructor.
  template <class Calls>
  void Call(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) == 0) return calls();
    feed_.ThrowIfFailed();
    Fail(ErrorCode::kDataLoss, "the PNG is damaged or cut short: ", message_.data());
  }

  Turn ExifTurn() {
    // The EXIF block may follow the pixels. A fault there is no reason to refuse them.
    if (setjmp(png_jmpbuf(png_)) == 0) png_read_end(png_, info_);
    feed_.ThrowIfFailed();
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    png_get_eXIf_1(png_, info_, &size, &exif);
    return TurnInExif({reinterpret_cast<const char*>(exif), size});
  }

  std::array<char, 200> message_ = {};
  Feed feed_;
  const CallLimits& limits_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Picture DecodePng(ByteSource& bytes, const CallLimits& limits) {
  return PngReader(bytes, limits).Read();
}

}  // namespace skiff::vision
