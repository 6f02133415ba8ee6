#include "tools/opgen/names.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/opgen/keywords.h"

namespace skiff::opgen {

bool IsIdentifier(std::string_view name) {
  return !name.empty() && absl::ascii_isalpha(name[0]) &&
         absl::c_all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

bool IsSnakeCase(std::string_view name) {
  return IsIdentifier(name) && absl::c_none_of(name, absl::ascii_isupper);
}

std::string CamelCase(std::string_view name) {
  std::string camel;
  bool starts_word = true;
  for (const char c : name) {
    if (c != '_') camel += starts_word ? absl::ascii_toupper(c) : absl::ascii_tolower(c);
    starts_word = c == '_';
  }
  return camel;
}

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
