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

class Canvas {
 public:
  explicit Canvas(Tensor& image)
      : pixels_(image.mutable_values<uint8_t>().data()),
        width_(static_cast<int>(image.shape()[1])),
        height_(static_cast<int>(image.shape()[0])) {}

  void Outline(const TextLine& line) {
    const int pen = 2 + std::min(width_, height_) / 1000;
    for (size_t i = 0; i < line.corners.size(); ++i) {
      const auto from = line.corners[i];
      const auto to = line.corners[(i + 1) % line.corners.size()];
      const int64_t steps = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1});
      for (int64_t step = 0; step <= steps; ++step) {
        Square(from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps,
               pen);
      }
    }
    Square(line.corners[0].x, line.corners[0].y, 4 * pen);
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

 private:
  void Square(int64_t middle_x, int64_t middle_y, int side) {
    constexpr std::array<uint8_t, 3> kInk = {230, 40, 70};
    for (int64_t y = middle_y - side / 2; y < middle_y - side / 2 + side; ++y) {
      for (int64_t x = middle_x - side / 2; x < middle_x - side / 2 + side; ++x) {
        if (x >= 0 && x < width_ && y >= 0 && y < height_)
          std::ranges::copy(kInk, pixels_ + (y * width_ + x) * 3);
      }
    }
  }

  uint8_t* pixels_;
  int width_;
  int height_;
};

}  // namespace

void Draw(Tensor image, const std::vector<TextLine>& lines, const std::filesystem::path& path) {
  Canvas canvas(image);
  for (const TextLine& line : lines) canvas.Outline(line);
  WriteOutput(path, canvas.AsPng());
}

}  // namespace skiff::cli
