// CommonMark, with GitHub's tables.
#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/document/layout/phrases.h"
#include "core/document/output/text_formats.h"

namespace skiff::document {
namespace {

using Rows = std::vector<DocumentPage::Row>;

std::string Inline(std::string_view text) {
  std::string escaped;
  for (const char byte : WithoutControls(text)) {
    if (absl::StrContains("\\`*_[]<>|~&#$", byte)) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

// At the start of a line, more characters have a meaning.
std::string WholeLine(std::string_view text) {
  std::string line = Inline(text);
  const size_t digits = line.find_first_not_of("0123456789");
  if (digits == std::string::npos) return line;
  const bool ends_word = digits + 1 == line.size() || line[digits + 1] == ' ';
  if (digits == 0 ? absl::StrContains("-+=:", line[0])
                  : absl::StrContains(".)", line[digits]) && ends_word)
    line.insert(digits, "\\");
  return line;
}

// Markdown counts its items from the first, so those with other numbers, or with letters, keep
// their markers as text.
std::string MarkdownList(std::string_view items) {
  std::string list;
  std::optional<int> next;
  for (const std::string_view text : absl::StrSplit(items, '\n')) {
    const std::string_view marker =
        absl::StripTrailingAsciiWhitespace(text.substr(0, MarkerSize(text)));
    const std::string_view rest = text.substr(MarkerSize(text));
    int number = 0;
    if (marker.size() > 1 && absl::StrContains(".)", marker.back()) &&
        absl::SimpleAtoi(marker.substr(0, marker.size() - 1), &number) &&
        next.value_or(number) == number) {
      absl::StrAppend(&list, marker, " ", WholeLine(rest), "\n");
      next = number + 1;
    } else {
      absl::StrAppend(&list, "- ",
                      WholeLine(std::ranges::any_of(marker, absl::ascii_isalnum) ? text : rest),
                      "\n");
      next.reset();
    }
  }
  return list;
}

std::string PipeTable(const Rows& rows) {
  std::string table;
  for (const DocumentPage::Row& row : rows) {
    for (const DocumentPage::Cell& cell : row.cells)
      absl::StrAppend(&table, "| ", Inline(cell.text), " ");
    table += "|\n";
    if (&row != rows.data()) continue;
    for (size_t i = 0; i < row.cells.size(); ++i) table += "| --- ";
    table += "|\n";
  }
  return table;
}

std::string HtmlTable(const Rows& rows) {
  const auto span = [](const char* name, int count) {
    return count > 1 ? absl::StrCat(" ", name, "=\"", count, "\"") : "";
  };
  std::string table = "<table>\n";
  for (const DocumentPage::Row& row : rows) {
    table += "<tr>";
    for (const auto& [text, row_span, column_span] : row.cells) {
      if (row_span == 0) continue;
      absl::StrAppend(&table, "<td", span("rowspan", row_span), span("colspan", column_span), ">",
                      AsMarkup(text), "</td>");
    }
    table += "</tr>\n";
  }
  return table + "</table>\n";
}

// Only HTML has cells that span others.
std::string MarkdownTable(const Rows& rows) {
  const bool has_spans = std::ranges::any_of(rows, [](const DocumentPage::Row& row) {
    return std::ranges::count(row.cells, 0, &DocumentPage::Cell::row_span) > 0;
  });
  return has_spans ? HtmlTable(rows) : PipeTable(rows);
}

std::string MarkdownBlock(const DocumentPage::Block& block) {
  const auto each_line = [&](std::string (*convert)(std::string_view), std::string_view between) {
    return absl::StrJoin(absl::StrSplit(block.text, '\n'), between,
                         [&](std::string* all, std::string_view line) { *all += convert(line); }) +
           "\n";
  };
  switch (block.kind) {
    case BlockKind::kTable:
      return MarkdownTable(block.rows);
    case BlockKind::kTitle:
      return std::string(block.level, '#') + " " + each_line(Inline, " ");
    case BlockKind::kList:
      return MarkdownList(block.text);
    case BlockKind::kFigure:
      return "<!-- figure -->\n" + (block.text.empty() ? "" : "\n" + each_line(WholeLine, "  \n"));
    default:
      return each_line(WholeLine, "  \n");
  }
}

}  // namespace

std::string AsMarkdown(const std::vector<DocumentPage::Block>& blocks) {
  return absl::StrJoin(blocks, "\n", [](std::string* all, const DocumentPage::Block& block) {
    *all += MarkdownBlock(block);
  });
}

}  // namespace skiff::document
