// Usage: new_shapes MODEL DEVICE STEP SIZE...
// Prints how many times longer a model takes on a shape that it has not seen than on the same shape
// again. The sizes are those of its largest input, whose last axis shrinks by STEP at a time.
#include <chrono>
#include <iostream>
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
  seconds();
  double fresh = 0;
  double repeated = 0;
  for (shape.back() -= step; step > 0 && shape.back() >= 4 * step; shape.back() -= step) {
    fresh += seconds();
    repeated += seconds();
  }
  std::cout << fresh / repeated << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
