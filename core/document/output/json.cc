#include "nlohmann/json.hpp"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/document/output/text_formats.h"

namespace skiff::document {
namespace {

std::string Scalar(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Members, class Convert>
std::string JsonList(const Members& members, const Convert& convert) {
  return "[" +
         absl::StrJoin(members, ",",
                       [&](std::string* all, const auto& one) { *all += convert(one); }) +
         "]";
}

std::string JsonCorners(const std::array<TextLine::Point, 4>& corners) {
  return JsonList(
      corners, [](TextLine::Point point) { return absl::StrCat("[", point.x, ",", point.y, "]"); });
}

// Without its closing brace.
std::string JsonText(const auto& read) {
  return absl::StrCat(R"({"text":)", Scalar(read.text), R"(,"confidence":)",
                      Scalar(read.confidence), R"(,"corners":)", JsonCorners(read.corners));
}

std::string JsonLine(const DocumentPage::Line* line) {
  return absl::StrCat(
      JsonText(*line), R"(,"words":)",
      JsonList(line->words, [](const DocumentPage::Word& word) { return JsonText(word) + "}"; }),
      line->is_own_text ? R"(,"is_own_text":true})" : "}");
}

std::string JsonRow(const DocumentPage::Row& row) {
  return JsonList(row.cells, [](const DocumentPage::Cell& cell) {
    return absl::StrCat(R"({"text":)", Scalar(cell.text), R"(,"row_span":)", cell.row_span,
                        R"(,"column_span":)", cell.column_span, "}");
  });
}

const char* NameOf(BlockKind kind) {
  constexpr std::array kNames = {"paragraph", "title",  "list",  "table",
                                 "figure",    "header", "footer"};
  return kNames[static_cast<size_t>(kind) % kNames.size()];
}

}  // namespace

std::string AsJson(const DocumentPage& page, const std::string& name) {
  std::vector<const DocumentPage::Line*> lines;
  const std::string blocks = JsonList(page.blocks, [&](const DocumentPage::Block& block) {
    const std::string positions = JsonList(block.lines, [&](const DocumentPage::Line& line) {
      lines.push_back(&line);
      return absl::StrCat(lines.size() - 1);
    });
    return absl::StrCat(R"({"kind":")", NameOf(block.kind), R"(","text":)", Scalar(block.text),
                        R"(,"corners":)", JsonCorners(block.corners), R"(,"lines":)", positions,
                        block.level > 0 ? absl::StrCat(R"(,"level":)", block.level) : "",
                        block.rows.empty() ? "" : R"(,"rows":)" + JsonList(block.rows, JsonRow),
                        "}");
  });
  return absl::StrCat(
      R"({"image":)", Scalar(name), R"(,"page":)", page.number, R"(,"width":)", page.width,
      R"(,"height":)", page.height, R"(,"rotation":)", page.rotation, R"(,"lines":)",
      JsonList(lines, JsonLine), R"(,"left_out":)",
      JsonList(page.left_out, [](const DocumentPage::Line& line) { return JsonLine(&line); }),
      R"(,"blocks":)", blocks, "}\n");
}

}  // namespace skiff::document
