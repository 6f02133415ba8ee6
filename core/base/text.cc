#include "core/base/text.h"

#include <array>
#include <charconv>

#include "absl/strings/str_format.h"

namespace skiff {
namespace {

// The length of the printable UTF-8 character that starts `text`, or 0 if there is none.
size_t PrintableCharacterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7F ? 1 : 0;
  const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<char32_t, 5> kSmallestOfLength = {0, 0, 0xA0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kSmallestOfLength[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

template <class T>
std::string Shortest(T value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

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
