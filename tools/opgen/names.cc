#include "tools/opgen/names.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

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
  constexpr std::string_view kReserved =
      " alignas alignof and asm auto bitand bitor bool break case catch char class compl concept"
      " const constexpr continue decltype default delete do double else enum explicit export extern"
      " false float for friend goto if inline int long mutable namespace new noexcept not nullptr"
      " operator or private protected public register requires return short signed sizeof static"
      " struct switch template this throw true try typedef typeid typename union unsigned using"
      " virtual void volatile while xor"
      " attrs options packed results ";  // These are the generated code's own.
  return absl::StrCat(name, absl::StrContains(kReserved, absl::StrCat(" ", name, " ")) ? "_" : "");
}

std::string SpecName(std::string_view op) { return absl::StrCat("k", CamelCase(op), "Op"); }

}  // namespace skiff::opgen
