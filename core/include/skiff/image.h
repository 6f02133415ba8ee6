#ifndef SKIFF_IMAGE_H_
#define SKIFF_IMAGE_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "skiff/export.h"
#include "skiff/pixel_format.h"
#include "skiff/tensor.h"

namespace skiff {

// A larger image is refused by its header, before anything is decoded.
inline constexpr int64_t kMaxImagePixels = 128'000'000;
inline constexpr int64_t kMaxImageSide = 2'000'000;
// Of a file.
inline constexpr int64_t kMaxImageBytes = 1'100'000'000;

// The caller's pixels, row by row from the top.
struct Pixels {
  std::span<const std::byte> bytes;
  int width;
  int height;
  PixelFormat format;
  // The bytes from one row to the next. 0 means that rows have no gap between them.
  int stride = 0;
};

// A JPEG, PNG, WebP, GIF or BMP image, or a TIFF of one page, as uint8[height, width, 3] in RGB. It
// is turned as its EXIF says. What is transparent becomes white, or black or grey if white would
// hide what is drawn.
//
// Throws kDataLoss if it is damaged or no image, kUnimplemented for another kind of image, and
// kResourceExhausted past kMaxImagePixels, kMaxImageSide or kMaxImageBytes.
SKIFF_API Tensor DecodeImage(std::span<const std::byte> encoded);

// The same, from a file.
SKIFF_API Tensor ReadImage(const std::filesystem::path& path);

}  // namespace skiff

#endif  // SKIFF_IMAGE_H_
