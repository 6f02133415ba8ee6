#include "tests/system/system.h"

#include <fstream>
#include <random>
#include <sstream>

namespace skiff::testing {

TempDir::TempDir() {
  std::random_device random;
  do {
    path_ = ::testing::TempDir() + "skiff-" + std::to_string(random());
  } while (!std::filesystem::create_directory(path_));
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempDir::Write(const std::filesystem::path& name,
                                     std::string_view contents) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

std::string ReadAll(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return (std::ostringstream() << file.rdbuf()).str();
}

std::filesystem::path LongForeignPath() {
  std::filesystem::path path;
  for (int i = 0; i < 8; ++i) path /= u8"模型 модель نموذج 😀 with a long name";
  return path;
}

}  // namespace skiff::testing
