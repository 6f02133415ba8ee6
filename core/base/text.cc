#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "absl/strings/str_format.h"
#include "utf8proc.h"

namespace skiff {
namespace {

// The character that starts `text`, and its length, which is 0 if the bytes are not UTF-8.
std::pair<int32_t, size_t> FirstCharacter(std::string_view text) {
  int32_t code = 0;
  const ptrdiff_t length =
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
  return {code, std::max<ptrdiff_t>(length, 0)};
}

// The length of the printable character that starts `text`, or 0 if there is none.
size_t PrintableCharacterLength(std::string_view text) {
  const auto [code, length] = FirstCharacter(text);
  return code < ' ' || (code >= 0x7F && code < 0xA0) ? 0 : length;
}

template <class T>
std::string Shortest(T value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = FirstCharacter(text).second;
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const size_t length = PrintableCharacterLength(text);
    if (length == 0) absl::StrAppendFormat(&printable, "\\x%02X", static_cast<uint8_t>(text[0]));
    printable += text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return printable;
}

std::string Quoted(std::string_view text) { return absl::StrCat("'", Printable(text), "'"); }

std::string ShortestText(double value) { return Shortest(value); }
std::string ShortestText(float value) { return Shortest(value); }

}  // namespace skiff
