#include <iostream>

#include "skiff/skiff.h"

int main() {
  const skiff::Tensor x = skiff::Tensor::Of(std::vector<float>{-6, 0, 2}, {3});
  std::cout << skiff::ops::SoftClip(x, {.limit = 2}).ToVector<float>()[0] << '\n';
}
