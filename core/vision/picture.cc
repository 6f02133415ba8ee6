#include "picture.h"

#include <algorithm>
#include <utility>

#include "failures.h"
#include "transparency.h"

namespace skiff::vision {
namespace {

int BytesOf(PixelFormat format) {
  switch (format) {
    case PixelFormat::kGray:
      return 1;
    case PixelFormat::kRgb:
    case PixelFormat::kBgr:
      return 3;
    case PixelFormat::kRgba:
    case PixelFormat::kBgra:
      return 4;
  }
  Fail(ErrorCode::kInvalidArgument, static_cast<int>(format), " is no pixel format");
}

// The bytes from one row to the next. Throws unless all the rows are there.
int64_t StrideOf(const Pixels& pixels) {
  const int64_t row_bytes = int64_t{pixels.width} * BytesOf(pixels.format);
  const int64_t stride = pixels.stride == 0 ? row_bytes : pixels.stride;
  if (stride < row_bytes) {
    Fail(ErrorCode::kInvalidArgument, "the stride is ", stride, ", but a row takes ", row_bytes,
         " bytes");
  }
  // With no stride to explain them, more bytes mean another format or size than was said.
  const int64_t needed = (pixels.height - 1) * stride + row_bytes;
  if (pixels.stride == 0 ? std::ssize(pixels.bytes) != needed : std::ssize(pixels.bytes) < needed) {
    Fail(ErrorCode::kInvalidArgument, pixels.width, " x ", pixels.height, " pixels of ",
         BytesOf(pixels.format), " bytes each take ", needed, " bytes, but there are ",
         pixels.bytes.size());
  }
  return stride;
}

}  // namespace

void CheckImageSize(int64_t width, int64_t height) {
  if (width <= 0 || height <= 0) {
    Fail(ErrorCode::kInvalidArgument, "the image has ", width, " x ", height, " pixels");
  }
  if (width > kMaxImagePixels / height || std::max(width, height) > kMaxImageSide) {
    Fail(ErrorCode::kResourceExhausted, "the image has ", width, " x ", height,
         " pixels, and the limit is ", kMaxImagePixels / 1'000'000, " million, or ",
         kMaxImageSide / 1'000'000, " million on a side; shrink or cut it");
  }
}

Picture::Picture(int width, int height, int pixel_bytes)
    : Picture(width, height, pixel_bytes,
              std::shared_ptr<uint8_t[]>(new uint8_t[int64_t{width} * height * pixel_bytes])) {}

Picture::Picture(Tensor image)
    : Picture(static_cast<int>(image.shape()[1]), static_cast<int>(image.shape()[0]),
              static_cast<int>(image.shape()[2]),
              {image.mutable_values<uint8_t>().data(), [image](uint8_t*) {}}) {}

Picture::Picture(int width, int height, int pixel_bytes, std::shared_ptr<uint8_t[]> storage)
    : width_(width),
      height_(height),
      origin_(storage.get()),
      right_(pixel_bytes),
      down_(right_ * width),
      channel_step_(pixel_bytes == 1 ? 0 : 1),
      storage_(std::move(storage)) {}

Picture Picture::Of(const Pixels& pixels, const CallLimits& limits) {
  CheckImageSize(pixels.width, pixels.height);
  const bool is_bgr = pixels.format == PixelFormat::kBgr || pixels.format == PixelFormat::kBgra;
  Picture view;
  view.width_ = pixels.width;
  view.height_ = pixels.height;
  view.right_ = BytesOf(pixels.format);
  view.down_ = StrideOf(pixels);
  view.origin_ = reinterpret_cast<const uint8_t*>(pixels.bytes.data()) + (is_bgr ? 2 : 0);
  view.channel_step_ = pixels.format == PixelFormat::kGray ? 0 : is_bgr ? -1 : 1;
  if (view.right_ < 4) return view;

  limits.CheckDecodedBytes(4 * view.bounds().area());
  Picture copy(pixels.width, pixels.height, 4);
  for (int y = 0; y < pixels.height; ++y) {
    limits.CheckTime();
    uint8_t* to = copy.mutable_row(y);
    for (int x = 0; x < pixels.width; ++x) {
      for (int c = 0; c < 3; ++c) *to++ = view.Level(x, y, c);
      *to++ = view.at(x, y)[is_bgr ? 1 : 3];
    }
  }
  Flatten(copy, limits);
  return copy;
}

void Picture::set_dots_per_inch(Vec dots) {
  const auto is_likely = [](double number) { return number >= 20 && number <= 20'000; };
  dots_per_inch_ = is_likely(dots.x) && is_likely(dots.y) ? dots : Vec();
}

const uint8_t* Picture::Row(int y, int left, int count, uint8_t* spare) const {
  const uint8_t* from = at(left, y);
  if (has_packed_rows()) return from;
  const int64_t right = right_;
  const int step = channel_step_;
  for (int x = 0; x < count; ++x) {
    if (step == 0) {
      spare[x] = from[x * right];
    } else {
      for (int c = 0; c < 3; ++c) spare[3 * x + c] = from[x * right + c * step];
    }
  }
  return spare;
}

std::span<const uint8_t> Picture::memory() const {
  const uint8_t* first = origin_;
  const uint8_t* last = origin_;
  for (const int64_t reach :
       {right_ * (width_ - 1), down_ * (height_ - 1), int64_t{2} * channel_step_})
    (reach < 0 ? first : last) += reach;
  return {first, last + 1};
}

Levels Picture::MedianColor() const {
  constexpr int64_t kSamples = 48;
  Levels median;
  for (int c = 0; c < 3; ++c) {
    std::vector<uint8_t> levels;
    levels.reserve(kSamples * kSamples);
    for (int64_t i = 0; i < kSamples * kSamples; ++i)
      levels.push_back(
          Level(i % kSamples * width_ / kSamples, i / kSamples * height_ / kSamples, c));
    median[c] = Quantile(std::move(levels), 0.5);
  }
  return median;
}

Picture Picture::Turned(Turn turn) const {
  using enum Turn;
  const bool from_right = turn == kMirror || turn == kHalf || turn >= kTransverse;
  const bool from_bottom =
      turn == kHalf || turn == kFlip || turn == kClockwise || turn == kTransverse;
  Picture turned = *this;
  turned.origin_ = at(from_right ? width_ - 1 : 0, from_bottom ? height_ - 1 : 0);
  if (from_right) turned.right_ = -right_;
  if (from_bottom) turned.down_ = -down_;
  if (turn >= kTranspose) {
    std::swap(turned.width_, turned.height_);
    std::swap(turned.right_, turned.down_);
    std::swap(turned.dots_per_inch_.x, turned.dots_per_inch_.y);
  }
  return turned;
}

Picture Picture::Channel(int channel) const {
  Picture grey = *this;
  grey.origin_ += channel * channel_step_;
  grey.channel_step_ = 0;
  return grey;
}

Tensor Picture::AsTensor() const {
  if (storage_ != nullptr && channel_step_ == 1 && right_ == 3 && down_ == int64_t{3} * width_)
    return Tensor::Wrap(std::span(mutable_row(0), down_ * height_), {height_, width_, 3}, storage_);
  const Picture packed(width_, height_, 3);
  for (int y = 0; y < height_; ++y) {
    uint8_t* to = packed.mutable_row(y);
    for (int x = 0; x < width_; ++x) {
      for (int c = 0; c < 3; ++c) *to++ = Level(x, y, c);
    }
  }
  return packed.AsTensor();
}

}  // namespace skiff::vision
