#include "transparency.h"

#include <algorithm>
#include <array>

namespace skiff::vision {
namespace {

constexpr std::array kBackgrounds = {255, 0, 128, 192, 64};
constexpr int kFaintestAlpha = 32;
constexpr int kLeastContrast = 60;

int Brightness(const Picture& picture, int x, int y) {
  return (77 * picture.Level(x, y, 0) + 150 * picture.Level(x, y, 1) +
          29 * picture.Level(x, y, 2)) >>
         8;
}

// Fine detail crosses a row in many short strokes, and a plain shape, however large, in one. So
// strokes are counted, and not pixels. A long stroke is a panel, which brings its own background.
int ChooseBackground(const Picture& picture, const CallLimits& limits) {
  const int longest_stroke = std::max(picture.width() / 4, 1);
  std::array<int64_t, kBackgrounds.size()> hidden = {};
  for (int y = 0; y < picture.height(); ++y) {
    limits.CheckTime();
    const uint8_t* alphas = picture.mutable_row(y) + 3;
    for (int x = 0; x < picture.width(); ++x) {
      const int start = x;
      while (x < picture.width() && alphas[4 * x] >= kFaintestAlpha) ++x;
      if (x == start || x - start > longest_stroke || x - start == picture.width()) continue;
      const int shade = Brightness(picture, (start + x) / 2, y);
      for (size_t i = 0; i < hidden.size(); ++i)
        hidden[i] += std::abs(shade - kBackgrounds[i]) < kLeastContrast ? 1 : 0;
    }
  }
  return kBackgrounds[std::ranges::min_element(hidden) - hidden.begin()];
}

}  // namespace

void Flatten(Picture& picture, const CallLimits& limits) {
  const int background = ChooseBackground(picture, limits);
  for (int y = 0; y < picture.height(); ++y) {
    limits.CheckTime();
    uint8_t* pixel = picture.mutable_row(y);
    for (int x = 0; x < picture.width(); ++x, pixel += 4) {
      const int alpha = pixel[3];
      for (int c = 0; c < 3 && alpha < 255; ++c)
        pixel[c] = (pixel[c] * alpha + background * (255 - alpha) + 127) / 255;
    }
  }
}

}  // namespace skiff::vision
