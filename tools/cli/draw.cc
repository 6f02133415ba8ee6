#include "tools/cli/draw.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

#include "png.h"
#include "tools/cli/files.h"

namespace skiff::cli {
namespace {

using Colour = std::array<uint8_t, 3>;

Colour ColourOf(int index) {
  constexpr Colour kColours[] = {{230, 40, 70},  {30, 180, 90},  {40, 110, 240}, {250, 170, 20},
                                 {170, 60, 220}, {20, 190, 210}, {240, 90, 190}, {150, 200, 30}};
  return kColours[static_cast<unsigned>(index) % std::size(kColours)];
}

class Canvas {
 public:
  explicit Canvas(Tensor& image)
      : pixels_(image.mutable_values<uint8_t>().data()),
        width_(static_cast<int>(image.shape()[1])),
        height_(static_cast<int>(image.shape()[0])) {}

  int pen() const { return 2 + std::min(width_, height_) / 1000; }

  void Outline(std::span<const TextLine::Point> corners, Colour ink) {
    for (size_t i = 0; i < corners.size(); ++i) {
      const auto from = corners[i];
      const auto to = corners[(i + 1) % corners.size()];
      const int64_t steps = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1});
      for (int64_t step = 0; step <= steps; ++step) {
        Square(from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps,
               pen(), ink);
      }
    }
  }

  // In white on `ground`, to the left of a point if there is room.
  void Number(int number, TextLine::Point at, Colour ground) {
    // Each digit is five rows of three dots.
    constexpr std::array kDigits = {075557, 026227, 071747, 071717, 055711,
                                    074717, 074757, 071111, 075757, 075717};
    const std::string text = std::to_string(number);
    const int dot = 2 * pen();
    const int columns = 4 * static_cast<int>(text.size()) + 1;
    const int left = std::max(at.x - (columns + 2) * dot, 0);
    for (int row = 0; row < 7; ++row) {
      for (int column = 0; column < columns; ++column) {
        const bool is_lit =
            row > 0 && row < 6 && column % 4 != 0 &&
            (kDigits[text[column / 4] - '0'] >> (18 - 3 * row - column % 4) & 1) != 0;
        Square(left + column * dot, at.y + row * dot, dot, is_lit ? Colour{255, 255, 255} : ground);
      }
    }
  }

  std::string AsPng() const {
    png_image png = {};
    png.version = PNG_IMAGE_VERSION;
    png.width = width_;
    png.height = height_;
    png.format = PNG_FORMAT_RGB;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&png, bytes.get(), &size, 0, pixels_, 0, nullptr) == 0) {
      throw std::runtime_error(std::string("cannot encode the drawing: ") + png.message);
    }
    return {bytes.get(), size};
  }

  void Square(int64_t middle_x, int64_t middle_y, int side, Colour ink) {
    for (int64_t y = middle_y - side / 2; y < middle_y - side / 2 + side; ++y) {
      for (int64_t x = middle_x - side / 2; x < middle_x - side / 2 + side; ++x) {
        if (x >= 0 && x < width_ && y >= 0 && y < height_)
          std::ranges::copy(ink, pixels_ + (y * width_ + x) * 3);
      }
    }
  }

 private:
  uint8_t* pixels_;
  int width_;
  int height_;
};

}  // namespace

void Draw(Tensor image, const DocumentPage& page, const std::filesystem::path& path) {
  Canvas canvas(image);
  for (int number = 0; const DocumentPage::Block& block : page.blocks) {
    for (const DocumentPage::Line& line : block.lines) {
      canvas.Outline(line.corners, ColourOf(0));
      canvas.Square(line.corners[0].x, line.corners[0].y, 4 * canvas.pen(), ColourOf(0));
    }
    const Colour ink = ColourOf(1 + static_cast<int>(block.kind));
    canvas.Outline(block.corners, ink);
    canvas.Number(++number, block.corners[0], ink);
  }
  WriteOutput(path, canvas.AsPng());
}

void Draw(Tensor image, const std::vector<Detection>& objects, const std::filesystem::path& path) {
  const auto at = [](double x, double y) {
    return TextLine::Point{static_cast<int>(x), static_cast<int>(y)};
  };
  Canvas canvas(image);
  for (const Detection& one : objects) {
    canvas.Outline(std::array{at(one.left, one.top), at(one.right, one.top),
                              at(one.right, one.bottom), at(one.left, one.bottom)},
                   ColourOf(one.index));
  }
  WriteOutput(path, canvas.AsPng());
}

void Draw(Tensor image, const Tensor& mask, const std::filesystem::path& path) {
  if (image.size() != 3 * mask.size()) throw std::runtime_error("the image has changed meanwhile");
  uint8_t* level = image.mutable_values<uint8_t>().data();
  for (const int32_t index : mask.values<int32_t>()) {
    for (const uint8_t tint : ColourOf(index)) {
      if (index != 0) *level = (*level + tint) / 2;
      ++level;
    }
  }
  WriteOutput(path, Canvas(image).AsPng());
}

}  // namespace skiff::cli
