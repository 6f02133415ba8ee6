#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/document/output/text_formats.h"

namespace skiff::document {
namespace {

// A signed number, or a lone dash, is none.
bool MayBeFormula(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  if (text.starts_with('-') || text.starts_with('+'))
    return text.find_first_not_of("0123456789.,%", 1) != std::string_view::npos;
  return std::ranges::any_of(std::array{"=", "@", "＝", "＋", "－", "＠"},
                             [&](std::string_view sign) { return text.starts_with(sign); });
}

std::string AsField(std::string_view cell) {
  std::string text;
  // Where lists are parted by semicolons, a spreadsheet starts a cell after each, whatever the
  // quotes.
  for (size_t start = 0, end = 0; start < cell.size(); start = end) {
    end = std::min(cell.find(';', start), cell.size() - 1) + 1;
    const std::string_view part = cell.substr(start, end - start);
    absl::StrAppend(&text, MayBeFormula(part) ? "'" : "", WithoutControls(part));
  }
  if (text.find_first_of(",;\"\n") == std::string::npos) return text;
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

}  // namespace

std::string AsCsv(const std::vector<DocumentPage::Row>& rows) {
  std::string csv;
  for (const DocumentPage::Row& row : rows) {
    for (const DocumentPage::Cell& cell : row.cells)
      absl::StrAppend(&csv, &cell == row.cells.data() ? "" : ",", AsField(cell.text));
    csv += "\r\n";
  }
  return csv;
}

}  // namespace skiff::document
