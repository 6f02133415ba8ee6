// The toy models read lines of coloured cells. They let every language test the whole pipeline with
// no real model. In a text here, r, g, b and a space are red, green, blue and black cells; the
// recogniser reads them as 红, g, b and a space. The classifier wants red before blue.
#ifndef SKIFF_TESTS_OCR_TOY_H_
#define SKIFF_TESTS_OCR_TOY_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "skiff/image.h"

namespace skiff::testing {

class ToyPage {
 public:
  static constexpr int kCell = 24;

  ToyPage(int width, int height) : width_(width), height_(height), rgb_(3 * width * height, 255) {}

  // From the cell whose top left is at (x, y), in steps of that many cells.
  ToyPage& Write(std::string_view text, int x, int y, int right = 1, int down = 0) {
    for (const char letter : text) {
      for (int i = 0; i < 3 * kCell * kCell; ++i) {
        rgb_[((y + i / 3 / kCell) * width_ + x + i / 3 % kCell) * 3 + i % 3] =
            letter == "rgb"[i % 3] ? 255 : 0;
      }
      x += right * kCell;
      y += down * kCell;
    }
    return *this;
  }

  Pixels pixels() const {
    return {std::as_bytes(std::span(rgb_)), width_, height_, PixelFormat::kRgb};
  }

  // The width must be a multiple of four.
  std::string AsBmp() const {
    const std::array<int32_t, 13> fields = {
        54 + 3 * width_ * height_, 0, 54, 40, width_, -height_, 24 << 16 | 1};
    std::string bytes =
        "BM" + std::string(reinterpret_cast<const char*>(fields.data()), sizeof(fields));
    for (size_t i = 0; i < rgb_.size(); ++i) bytes += static_cast<char>(rgb_[i + 2 - i % 3 * 2]);
    return bytes;
  }

 private:
  int width_;
  int height_;
  std::vector<uint8_t> rgb_;
};

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_OCR_TOY_H_
