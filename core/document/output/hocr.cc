// hOCR 1.2, as XHTML.
#include <cmath>

#include "absl/strings/str_replace.h"
#include "core/document/names.h"
#include "core/document/output/text_formats.h"

namespace skiff::document {
namespace {

Rect BoundsOf(const std::array<TextLine::Point, 4>& corners) {
  Rect bounds{corners[0].x, corners[0].y, corners[0].x, corners[0].y};
  for (const auto [x, y] : corners) bounds = bounds | Rect{x, y, x + 1, y + 1};
  return bounds;
}

// A line's own corners have a margin, in which it overlaps its neighbours.
Rect BoundsOf(const DocumentPage::Line& line) {
  Rect bounds = BoundsOf(line.words.empty() ? line.corners : line.words[0].corners);
  for (const DocumentPage::Word& word : line.words) bounds = bounds | BoundsOf(word.corners);
  return bounds;
}

const char* ClassOf(BlockKind kind) {
  return kind == BlockKind::kTable    ? "ocr_table"
         : kind == BlockKind::kFigure ? "ocr_image"
         : kind == BlockKind::kHeader ? "ocr_header"
         : kind == BlockKind::kFooter ? "ocr_footer"
                                      : "ocr_carea";
}

class HocrPage {
 public:
  HocrPage(const DocumentPage& page, const std::string& name, int position)
      : page_(page), position_(position) {
    // A property's value cannot hold these.
    const std::string image =
        absl::StrReplaceAll(name, {{"\"", "%22"}, {";", "%3B"}, {"\n", "%0A"}});
    const int64_t dots = std::llround(page.dots_per_inch);
    Open(
        "div", "ocr_page", {0, 0, page.width, page.height},
        absl::StrCat(name.empty() ? "" : "; image \"" + image + "\"", "; ppageno ", page.number - 1,
                     dots > 0 ? absl::StrCat("; scan_res ", dots, " ", dots) : ""));
    text_ += '\n';
    for (const DocumentPage::Block& block : page.blocks) Add(block);
    text_ += "</div>\n";
  }

  std::string text() && { return std::move(text_); }

 private:
  void Open(const char* element, const char* kind, Rect box, const std::string& more = "") {
    absl::StrAppend(&text_, "<", element, " class=\"", kind, "\" id=\"p", position_ + 1, "_",
                    ++elements_, "\" title=\"bbox ", box.left, " ", box.top, " ", box.right, " ",
                    box.bottom, AsMarkup(more), "\">");
  }

  void Add(const DocumentPage::Block& block) {
    Rect box = BoundsOf(block.corners);
    for (const DocumentPage::Line& line : block.lines) box = box | BoundsOf(line);
    Open("div", ClassOf(block.kind), box);
    Open("p", "ocr_par", box);
    text_ += '\n';
    for (const DocumentPage::Line& line : block.lines) {
      Open("span", "ocr_line", BoundsOf(line),
           page_.rotation != 0 ? absl::StrCat("; textangle ", 360 - page_.rotation) : "");
      for (const DocumentPage::Word& word : line.words) {
        if (&word != line.words.data()) text_ += ' ';
        Open("span", "ocrx_word", BoundsOf(word.corners),
             absl::StrCat("; x_wconf ", std::lround(100 * word.confidence)));
        absl::StrAppend(&text_, AsMarkup(word.text), "</span>");
      }
      text_ += "</span>\n";
    }
    text_ += "</p></div>\n";
  }

  const DocumentPage& page_;
  int position_;
  int elements_ = 0;
  std::string text_;
};

}  // namespace

std::string AsHocr(const DocumentPage& page, const std::string& name, int position) {
  return HocrPage(page, name, position).text();
}

std::string_view HocrHead() {
  return R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title></title>
<meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>
<meta name="ocr-system" content="Skiff )" SKIFF_VERSION R"("/>
<meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_table ocr_image ocr_header ocr_footer ocr_par ocr_line ocrx_word ocrp_wconf"/>
</head>
<body>
)";
}

std::string_view HocrTail() { return "</body>\n</html>\n"; }

}  // namespace skiff::document
