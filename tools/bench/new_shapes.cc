// Usage: new_shapes MODEL DEVICE STEP SIZE...
// Prints how many times longer a model takes on a shape that it has not seen than on the same shape
// again. The sizes are those of its largest input, whose last axis takes multiples of STEP,
// shuffled.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "skiff/skiff.h"

int main(int argc, char** argv) try {
  if (argc < 5) return 2;
  const skiff::Model model = skiff::Model::Load(argv[1], {.device = skiff::Place::Parse(argv[2])});
  const int64_t step = std::stoll(argv[3]);
  std::vector<int64_t> shape;
  for (int i = 4; i < argc; ++i) shape.push_back(std::stoll(argv[i]));

  const auto seconds = [&] {
    const skiff::Tensor input = skiff::ops::Uniform(shape);
    const auto start = std::chrono::steady_clock::now();
    model.Run({input});
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::vector<int64_t> widths;
  for (int64_t width = shape.back(); step > 0 && width >= 4 * step; width -= step)
    widths.push_back(width);
  std::ranges::shuffle(widths, std::mt19937());
  shape.back() = 3 * step;
  seconds();  // The first run of all also starts the device.
  double fresh = 0;
  double repeated = 0;
  for (const int64_t width : widths) {
    shape.back() = width;
    fresh += seconds();
    repeated += seconds();
  }
  std::cout << fresh / repeated << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
