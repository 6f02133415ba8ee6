// The rows and columns of a part of a page.
#ifndef SKIFF_CORE_OCR_COLUMNS_H_
#define SKIFF_CORE_OCR_COLUMNS_H_

#include <algorithm>
#include <span>
#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// A line on a page that has been straightened, and mirrored if it is read from the right.
struct LineOnPage {
  double width() const { return right - left; }

  Line* line;
  double left;
  double right;
  // The y of the line's middle.
  double level;
  double height;
  // Whether it has letters in the gutter, past `right`.
  bool overflows = false;
};
using Block = std::vector<LineOnPage>;

// Lines between two gutters, sorted by level.
struct Column {
  double width() const { return right - left; }
  template <class Test>
  bool Most(const Test& test) const {
    return 2 * std::ranges::count_if(lines, test) > std::ssize(lines);
  }

  Block lines;
  double left;
  double right;
};

// Blank ground between two columns is at least this many lines' heights wide.
inline constexpr double kNarrowestGutter = 0.58;
// A line of prose is at least this many lines' heights long.
inline constexpr double kNarrowestProse = 7;
// In characters to a line.
inline constexpr int kFewestInProse = 18;

// The median height of the lines of a block that is not empty.
double LineHeight(const Block& block);

// The block's rows from the top, each sorted from the left.
std::vector<Block> RowsOf(Block block);

Block Joined(std::span<const Block> rows);

// From the left.
std::vector<Column> ColumnsOf(Block block, double height);

// The stretches of a section between blank bands that cross all of it.
std::vector<Block> BandsOf(Block section, double height);

// Whether it has as many digits as letters.
bool IsFigure(const LineOnPage& one);

// Ends each line that overflows its column, up to the next, at its own column's margin. It would
// close the gutter.
void TrimOverflows(Block& block);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_COLUMNS_H_
