#include "picture.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "failures.h"

namespace skiff::ocr {
namespace {

// Where a pixel's bytes are.
struct Layout {
  static constexpr int kNoAlpha = -1;

  int bytes;
  std::array<int, 3> rgb;
  int alpha = kNoAlpha;
};

Layout LayoutOf(PixelFormat format) {
  switch (format) {
    case PixelFormat::kGray:
      return {1, {0, 0, 0}};
    case PixelFormat::kRgb:
      return {3, {0, 1, 2}};
    case PixelFormat::kBgr:
      return {3, {2, 1, 0}};
    case PixelFormat::kRgba:
      return {4, {0, 1, 2}, 3};
    case PixelFormat::kBgra:
      return {4, {2, 1, 0}, 3};
  }
  Fail(ErrorCode::kInvalidArgument, static_cast<int>(format), " is no pixel format");
}

// White, unless that would hide what is drawn.
int Background(const uint8_t* rows, const Pixels& pixels, int64_t stride, const Layout& layout) {
  constexpr int kLight = 3 * 200;
  int64_t visible = 0;
  int64_t light = 0;
  for (int y = 0; y < pixels.height; ++y) {
    const uint8_t* pixel = rows + y * stride;
    for (int x = 0; x < pixels.width; ++x, pixel += layout.bytes) {
      visible += pixel[layout.alpha];
      if (pixel[0] + pixel[1] + pixel[2] >= kLight) light += pixel[layout.alpha];
    }
  }
  return 100 * light > 99 * visible ? 0 : 255;
}

}  // namespace

void CheckImageSize(int64_t width, int64_t height) {
  if (width <= 0 || height <= 0) {
    Fail(ErrorCode::kInvalidArgument, "the image has ", width, " x ", height, " pixels");
  }
  if (width > kMaxImagePixels / height) {
    Fail(ErrorCode::kResourceExhausted, "the image has ", width, " x ", height,
         " pixels, and the limit is ", kMaxImagePixels / 1'000'000, " million; shrink or cut it");
  }
}

Picture::Picture(int width, int height)
    : width_(width), height_(height), data_(new uint8_t[int64_t{width} * height * kChannels]) {}

Picture Picture::Of(const Pixels& pixels) {
  CheckImageSize(pixels.width, pixels.height);
  const Layout layout = LayoutOf(pixels.format);
  const int64_t row_bytes = int64_t{pixels.width} * layout.bytes;
  const int64_t stride = pixels.stride == 0 ? row_bytes : pixels.stride;
  if (stride < row_bytes) {
    Fail(ErrorCode::kInvalidArgument, "the stride is ", stride, ", but a row takes ", row_bytes,
         " bytes");
  }
  // With no stride to explain them, more bytes mean another format or size than was said.
  const int64_t needed = (pixels.height - 1) * stride + row_bytes;
  if (pixels.stride == 0 ? std::ssize(pixels.bytes) != needed : std::ssize(pixels.bytes) < needed) {
    Fail(ErrorCode::kInvalidArgument, pixels.width, " x ", pixels.height, " pixels of ",
         layout.bytes, " bytes each take ", needed, " bytes, but there are ", pixels.bytes.size());
  }

  const auto* rows = reinterpret_cast<const uint8_t*>(pixels.bytes.data());
  const bool has_alpha = layout.alpha != Layout::kNoAlpha;
  const int background = has_alpha ? Background(rows, pixels, stride, layout) : 0;
  Picture picture(pixels.width, pixels.height);
  uint8_t* to = picture.at(0, 0);
  for (int y = 0; y < pixels.height; ++y) {
    const uint8_t* from = rows + y * stride;
    for (int x = 0; x < pixels.width; ++x, from += layout.bytes) {
      const int alpha = has_alpha ? from[layout.alpha] : 255;
      for (const int channel : layout.rgb) {
        *to++ = alpha == 255 ? from[channel]
                             : (from[channel] * alpha + background * (255 - alpha) + 127) / 255;
      }
    }
  }
  return picture;
}

Tensor Picture::AsTensor() const {
  return Tensor::Wrap(std::span(at(0, 0), at(0, height_)), {height_, width_, kChannels}, data_);
}

Picture Framed(const Picture& picture, int margin) {
  Picture framed(picture.width() + 2 * margin, picture.height() + 2 * margin);
  for (int c = 0; c < Picture::kChannels; ++c) {
    std::array<int64_t, 256> counts = {};
    for (int y = 0; y < picture.height(); ++y) {
      for (int x = 0; x < picture.width(); ++x) ++counts[picture.at(x, y)[c]];
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const auto shade =
        static_cast<uint8_t>(std::ranges::upper_bound(counts, counts.back() / 2) - counts.begin());
    for (int y = 0; y < framed.height(); ++y) {
      for (int x = 0; x < framed.width(); ++x) framed.at(x, y)[c] = shade;
    }
  }
  for (int y = 0; y < picture.height(); ++y) {
    std::copy(picture.at(0, y), picture.at(0, y + 1), framed.at(margin, margin + y));
  }
  return framed;
}

Picture Turned(const Picture& picture, Turn turn) {
  using enum Turn;
  if (turn == kNone) return picture;
  const bool swaps = turn >= kTranspose;
  const bool from_right = turn == kMirror || turn == kHalf || turn >= kTransverse;
  const bool from_bottom =
      turn == kHalf || turn == kFlip || turn == kClockwise || turn == kTransverse;
  Picture turned(swaps ? picture.height() : picture.width(),
                 swaps ? picture.width() : picture.height());
  for (int y = 0; y < picture.height(); ++y) {
    const int down = from_bottom ? picture.height() - 1 - y : y;
    for (int x = 0; x < picture.width(); ++x) {
      const int across = from_right ? picture.width() - 1 - x : x;
      std::memcpy(swaps ? turned.at(down, across) : turned.at(across, down), picture.at(x, y),
                  Picture::kChannels);
    }
  }
  return turned;
}

}  // namespace skiff::ocr
