// Usage: use_plugins FOLDER
#include <iostream>

#include "my_ops.h"
#include "skiff/skiff.h"

int main(int /*argc*/, char** argv) {
  for (const char* name : {"libmy_ops.so", "libplain_c.so"}) {
    skiff::LoadOpLibrary(std::filesystem::path(argv[1]) / name);
  }
  const skiff::Tensor x = skiff::Tensor::Of(std::vector<float>{4, 0, 1}, {3});
  const skiff::Tensor sums = my_ops::DecayedSum(x, {.decay = 0.5});
  for (const float value : skiff::CallOp("repeat_rows", {{"x", sums}})[0].ToVector<float>()) {
    std::cout << value;
  }
  std::cout << '\n';
}
