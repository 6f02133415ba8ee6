#include "tools/opgen/names.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/opgen/keywords.h"

namespace skiff::opgen {

std::string CppName(std::string_view name) {
  constexpr std::string_view kOwnNames = " attrs options packed results ";
  return absl::StrCat(name, IsAmong(name, kCppKeywords) || IsAmong(name, kOwnNames) ? "_" : "");
}

std::string EnumHeaderPath(std::string_view enum_name) {
  std::string snake;
  for (const char c : enum_name) {
    if (absl::ascii_isupper(c) && !snake.empty()) snake += '_';
    snake += absl::ascii_tolower(c);
  }
  return absl::StrCat("skiff/enums/", snake, ".h");
}

std::string SpecName(std::string_view op) { return absl::StrCat("k", CamelCase(op), "Op"); }

}  // namespace skiff::opgen
