#include "core/schema/names.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"

namespace skiff {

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

}  // namespace skiff
