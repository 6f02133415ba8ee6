// Usage: classify_digits MODEL IMAGES.npy
#include <algorithm>
#include <iostream>

#include "skiff/skiff.h"

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const skiff::Model model = skiff::Model::Load(argv[1]);
  const skiff::Tensor images = skiff::Tensor::Load(argv[2]);  // float32[N, 1, 8, 8]
  const skiff::Outputs outputs = model.Run({{"image", images}});

  for (int64_t n = 0; n < images.shape()[0]; ++n) {
    const auto pixels = images.values<float>().subspan(n * 64, 64);
    const auto scores = outputs[0].values<float>().subspan(n * 10, 10);
    const auto best = std::ranges::max_element(scores);
    for (int i = 0; i < 64; ++i) {
      std::cout << (pixels[i] > 0.6F ? "##" : pixels[i] > 0.2F ? "::" : "  ");
      if (i == 31) {
        std::cout << "  is a " << best - scores.begin() << " (" << static_cast<int>(*best * 100)
                  << "%)";
      }
      if (i % 8 == 7) std::cout << '\n';
    }
    std::cout << '\n';
  }
} catch (const skiff::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
