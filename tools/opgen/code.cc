#include "tools/opgen/code.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"
#include "core/ops/argument.h"

namespace skiff::opgen {
namespace {

constexpr size_t kWidth = 100;

}  // namespace

void Code::List(std::string_view head, const std::vector<std::string>& items,
                std::string_view tail) {
  std::string line(head);
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string item = absl::StrCat(items[i], i + 1 < items.size() ? "," : tail);
    if (indent_ + line.size() + 1 + item.size() > kWidth) {
      Line(absl::StripTrailingAsciiWhitespace(line));
      line = "    ";
    } else if (i > 0) {
      line += ' ';
    }
    line += item;
  }
  Line(line, items.empty() ? tail : "");
}

void Code::LongString(std::string_view text, std::string_view tail) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    Line(std::string(indent_step_, ' '), CppString(line), text.empty() ? tail : "");
  }
}

void Code::Comment(std::string_view prose, std::string_view marker) {
  std::string line(marker);
  const auto flush = [&] {
    // A backslash at the end would join the next line to the comment.
    Line(line, line.ends_with('\\') || line.ends_with("?\?/") ? "." : "");
    line = marker;
  };
  for (const std::string_view word :
       absl::StrSplit(prose, absl::ByAsciiWhitespace(), absl::SkipEmpty())) {
    if (line != marker && indent_ + line.size() + 1 + word.size() > kWidth) flush();
    absl::StrAppend(&line, " ", Printable(word));
  }
  if (line != marker) flush();
}

void Code::OpenGuard(std::string_view path) {
  guard_ = "SKIFF_";
  for (const char c : path) guard_ += absl::ascii_isalnum(c) ? absl::ascii_toupper(c) : '_';
  guard_ += '_';
  Line("#ifndef ", guard_, "\n#define ", guard_, "\n");
}

std::string CppString(std::string_view text) {
  return absl::StrCat(
      "\"", absl::StrReplaceAll(absl::CEscape(text), {{"\\'", "'"}, {"??", "?\\?"}}), "\"");
}

std::string CppNumber(Scalar number) {
  if (number.is_integer()) {
    return number.integer() == std::numeric_limits<int64_t>::min() ? "INT64_MIN"
                                                                   : absl::StrCat(number.integer());
  }
  if (std::isnan(number.real())) return "std::numeric_limits<double>::quiet_NaN()";
  if (std::isfinite(number.real())) return ToString(Argument(number.real()));
  return absl::StrCat(number.real() < 0 ? "-" : "", "std::numeric_limits<double>::infinity()");
}

}  // namespace skiff::opgen
