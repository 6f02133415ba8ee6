#include <algorithm>

#include "absl/strings/str_replace.h"
#include "core/document/names.h"
#include "core/document/output/text_formats.h"

namespace skiff::document {

std::string WithoutControls(std::string_view text) {
  std::u32string characters = CodePointsOf(text);
  const auto is_control = [](char32_t one) {
    return (one < ' ' && one != '\n') || (one >= 0x7F && one < 0xA0) || one == 0xFFFE ||
           one == 0xFFFF;
  };
  std::ranges::replace_if(characters, is_control, U'\uFFFD');
  return ocr::Utf8Of(characters);
}

std::string AsMarkup(std::string_view text) {
  return absl::StrReplaceAll(WithoutControls(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

}  // namespace skiff::document
