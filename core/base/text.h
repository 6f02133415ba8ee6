#ifndef SKIFF_CORE_BASE_TEXT_H_
#define SKIFF_CORE_BASE_TEXT_H_

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "core/base/file_system.h"

namespace skiff {

bool IsUtf8(std::string_view text);

// Text from a user or a file, in quotes and safe to print: control characters and bytes that are
// not UTF-8 are escaped.
std::string Quoted(std::string_view text);

template <std::same_as<std::filesystem::path> Path>
std::string Quoted(const Path& path) {
  return Quoted(Utf8Of(path));
}

// As Quoted, without the quotes.
std::string Printable(std::string_view text);

// The shortest text that reads back as `value`, in any locale.
std::string ShortestText(double value);
std::string ShortestText(float value);

// "1 input", "2 inputs".
inline std::string Counted(int64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

// "a", "a or b", "a, b or c".
template <class Words>
std::string Alternatives(const Words& words) {
  std::string text;
  size_t left = std::size(words);
  for (const auto& word : words) {
    --left;
    absl::StrAppend(&text, word, left > 1 ? ", " : "", left == 1 ? " or " : "");
  }
  return text;
}

}  // namespace skiff

#endif  // SKIFF_CORE_BASE_TEXT_H_
