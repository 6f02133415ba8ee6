#ifndef SKIFF_CORE_OCR_PICTURE_H_
#define SKIFF_CORE_OCR_PICTURE_H_

#include <cstdint>
#include <memory>

#include "skiff/image.h"

namespace skiff::ocr {

// Throws unless an image may have that size.
void CheckImageSize(int64_t width, int64_t height);

// An RGB image that is never empty. Copies share the pixels.
class Picture {
 public:
  static constexpr int kChannels = 3;

  // Uninitialised.
  Picture(int width, int height);
  // A copy, with any transparency flattened.
  static Picture Of(const Pixels& pixels);

  int width() const { return width_; }
  int height() const { return height_; }
  uint8_t* at(int x, int y) const { return data_.get() + (int64_t{y} * width_ + x) * kChannels; }

  Tensor AsTensor() const;

 private:
  int width_;
  int height_;
  std::shared_ptr<uint8_t[]> data_;
};

// Within a margin of its median shade.
Picture Framed(const Picture& picture, int margin);

// What must be done to a picture, numbered as EXIF does.
enum class Turn {
  kNone = 1,
  kMirror,
  kHalf,
  kFlip,
  kTranspose,
  kClockwise,
  kTransverse,
  kAnticlockwise,
};

Picture Turned(const Picture& picture, Turn turn);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_PICTURE_H_
