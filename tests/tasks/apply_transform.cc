// Usage: apply_transform MODEL IMAGE OUT.npy
#include <iostream>
#include <string>
#include <vector>

#include "skiff/skiff.h"

int main(int argc, char** argv) try {
  const std::vector<std::filesystem::path> paths(argv + 1, argv + argc);
  skiff::Transform::Load(paths.at(0)).Apply(paths.at(1)).Save(paths.at(2));
} catch (const std::exception& error) {
  std::cerr << std::string("apply_transform: ") + error.what() + '\n';
  return 1;
}
