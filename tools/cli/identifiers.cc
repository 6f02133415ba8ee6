#include "tools/cli/identifiers.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tools/opgen/keywords.h"

namespace skiff::cli {
namespace {

// In lower case. A word ends at punctuation, and where a capital follows a small letter.
std::vector<std::string> WordsOf(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name) {
    if (absl::ascii_isalnum(c)) {
      if (!absl::ascii_isalnum(previous) ||
          (absl::ascii_islower(previous) && absl::ascii_isupper(c))) {
        words.emplace_back();
      }
      words.back() += absl::ascii_tolower(c);
    }
    previous = c;
  }
  return words;
}

}  // namespace

std::string Identifiers::From(std::string_view name, std::string_view fallback) {
  std::vector<std::string> words = WordsOf(name);
  if (words.empty() || absl::ascii_isdigit(words[0][0])) words.emplace(words.begin(), fallback);
  if (casing_ != Casing::kSnake) {
    for (size_t i = casing_ == Casing::kCamel ? 1 : 0; i < words.size(); ++i) {
      words[i][0] = absl::ascii_toupper(words[i][0]);
    }
  }
  const std::string stem = absl::StrJoin(words, casing_ == Casing::kSnake ? "_" : "");
  std::string identifier = stem;
  for (int n = 2; opgen::IsAmong(identifier, reserved_) || !taken_.insert(identifier).second; ++n) {
    identifier = absl::StrCat(stem, "_", n);
  }
  return identifier;
}

}  // namespace skiff::cli
