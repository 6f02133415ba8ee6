#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_PHRASES_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_PHRASES_H_

#include <string_view>
#include <vector>

#include "core/document/layout/frame.h"

namespace skiff::document {

// The words of a row that stand as close as those of a sentence do.
struct Phrase {
  struct Member {
    Line* line;
    int word;
    Extent x;
  };

  std::string text() const;
  // Whether it has as many digits as letters.
  bool is_figure() const;
  // Some of the words, as a line for each line that they come from.
  std::vector<Line> LinesOf(size_t first, size_t end) const;

  // In reading order.
  std::vector<Member> members;
  Extent x;
};

struct PhraseRow {
  Lines lines;
  std::vector<Phrase> phrases;
  Area area;
};

// The rows that have any words.
std::vector<PhraseRow> PhraseRowsOf(const Lines& lines, const Frame& frame);

// The bytes of the bullet or the number with which an item of a list starts, with the space after
// it. Zero if it starts with neither.
size_t MarkerSize(std::string_view text);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_PHRASES_H_
