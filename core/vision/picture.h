#ifndef SKIFF_CORE_VISION_PICTURE_H_
#define SKIFF_CORE_VISION_PICTURE_H_

#include <cstdint>
#include <memory>
#include <span>

#include "../base/pixel_sampling.h"
#include "call_limits.h"
#include "geometry.h"
#include "skiff/image.h"

namespace skiff::vision {

// Throws unless an image may have that size.
void CheckImageSize(int64_t width, int64_t height);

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

// A view of grey or RGB pixels, which is never empty. Copies share the pixels.
class Picture {
 public:
  // Uninitialised, of 1, 3 or 4 bytes to a pixel. A fourth is alpha, which only Flatten heeds.
  Picture(int width, int height, int pixel_bytes);
  // Over uint8[height, width, channels].
  explicit Picture(Tensor image);
  // The caller's own pixels, or a flattened copy if they have alpha.
  static Picture Of(const Pixels& pixels, const CallLimits& limits);

  int width() const { return width_; }
  int height() const { return height_; }
  Rect bounds() const { return {0, 0, width_, height_}; }
  int channels() const { return channel_step_ == 0 ? 1 : 3; }

  // Across and down, as its file says; zero if that says nothing likely.
  Vec dots_per_inch() const { return dots_per_inch_; }
  void set_dots_per_inch(Vec dots);

  // For filling a picture that has just been made.
  uint8_t* mutable_row(int y) const { return storage_.get() + y * down_; }

  // A grey picture has the same level in all three channels.
  [[gnu::always_inline]] uint8_t Level(int x, int y, int channel = 0) const {
    return at(x, y)[channel * channel_step_];
  }
  // Part of a row, with channels() bytes to a pixel. It is copied to `spare` only if it must be.
  const uint8_t* Row(int y, int left, int count, uint8_t* spare) const;

  // Its colour outside is left black.
  PixelGrid grid() const { return {origin_, right_, down_, channel_step_, width_, height_, {}}; }
  // From the first of its bytes to the last.
  std::span<const uint8_t> memory() const;

  // From a sample of the pixels. It stands in for all that lies outside the picture.
  Levels MedianColor() const;
  Picture Turned(Turn turn) const;
  // One channel, as a grey picture.
  Picture Channel(int channel) const;
  // uint8[height, width, 3].
  Tensor AsTensor() const;

 private:
  Picture() = default;
  Picture(int width, int height, int pixel_bytes, std::shared_ptr<uint8_t[]> storage);

  [[gnu::always_inline]] const uint8_t* at(int x, int y) const {
    return origin_ + y * down_ + x * right_;
  }
  bool has_packed_rows() const { return right_ == channels() && channel_step_ >= 0; }

  int width_ = 0;
  int height_ = 0;
  // The red of the top left pixel, and the bytes from one pixel, row and channel to the next.
  const uint8_t* origin_ = nullptr;
  int64_t right_ = 0;
  int64_t down_ = 0;
  int channel_step_ = 0;
  std::shared_ptr<uint8_t[]> storage_;
  Vec dots_per_inch_;
};

}  // namespace skiff::vision

#endif  // SKIFF_CORE_VISION_PICTURE_H_
