// Pages as text. Whatever was read stays text in each format.
#ifndef SKIFF_CORE_DOCUMENT_OUTPUT_TEXT_FORMATS_H_
#define SKIFF_CORE_DOCUMENT_OUTPUT_TEXT_FORMATS_H_

#include <string>
#include <string_view>
#include <vector>

#include "skiff/document.h"

namespace skiff::document {

// Control characters other than the line feed, and whatever is not UTF-8, become U+FFFD.
std::string WithoutControls(std::string_view text);
// The same, as the text or an attribute of an HTML or XML element.
std::string AsMarkup(std::string_view text);

std::string AsCsv(const std::vector<DocumentPage::Row>& rows);
std::string AsMarkdown(const std::vector<DocumentPage::Block>& blocks);

// `name` is that of the page's file. The JSON is one line.
std::string AsJson(const DocumentPage& page, const std::string& name);
// `position` is the page's in the output, from 0.
std::string AsHocr(const DocumentPage& page, const std::string& name, int position);
std::string_view HocrHead();
std::string_view HocrTail();

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_OUTPUT_TEXT_FORMATS_H_
