#include "tools/cli/print.h"

#include <algorithm>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

namespace skiff::cli {

void PrintJson(const Json& json) {
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

std::string Harmless(std::string text) {
  std::ranges::replace_if(text, absl::ascii_iscntrl, '?');
  return text;
}

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      absl::StrAppend(&line, "  ", row[i], std::string(widths[i] - row[i].size(), ' '));
    }
    std::cout << absl::StripTrailingAsciiWhitespace(Harmless(line)) << '\n';
  }
}

std::string TypeText(DataType dtype, std::span<const int64_t> shape) {
  const auto size = [](std::string* text, int64_t n) { *text += n < 0 ? "?" : absl::StrCat(n); };
  return absl::StrCat(NameOf(dtype), "[", absl::StrJoin(shape, ", ", size), "]");
}

}  // namespace skiff::cli
