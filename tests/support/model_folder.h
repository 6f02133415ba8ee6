#ifndef SKIFF_TESTS_SUPPORT_MODEL_FOLDER_H_
#define SKIFF_TESTS_SUPPORT_MODEL_FOLDER_H_

#include <map>
#include <string>

#include "tests/support/testing.h"

namespace skiff::testing {

// A copy of a folder of the checkout, for a test to change.
class ModelFolder : public TempDir {
 public:
  explicit ModelFolder(const std::filesystem::path& original) {
    std::filesystem::copy(SourcePath(original.string()), path());
  }

  std::filesystem::path operator/(const std::string& name) const { return path() / name; }
  std::string Read(const std::string& name) const { return ReadAll(path() / name); }
  void Remove(const std::string& name) const { std::filesystem::remove(path() / name); }
};

// The contents of each file in a folder and below, by relative path.
inline std::map<std::string, std::string> ContentsOf(const std::filesystem::path& folder) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      contents[entry.path().lexically_relative(folder).generic_string()] = ReadAll(entry);
  }
  return contents;
}

inline constexpr const char* kTaggerFiles = "tests/formats/tagger/files";

// "x" for the tagger's input, or a function's name for Paddle's result.
inline std::filesystem::path TaggerArray(const std::string& name) {
  return SourcePath("tests/formats/tagger/" + name + ".npy");
}

}  // namespace skiff::testing

#endif  // SKIFF_TESTS_SUPPORT_MODEL_FOLDER_H_
