// The rows and columns of a part of a page, and whether they are prose or a table.
#ifndef SKIFF_CORE_OCR_COLUMNS_H_
#define SKIFF_CORE_OCR_COLUMNS_H_

#include <functional>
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

// Ends each line that overflows its column, up to the next, at its own column's margin. It would
// close the gutter.
void TrimOverflows(Block& block);

// What the straight way between two points passes through.
struct Ground {
  std::function<int(Vec from, Vec to)> count_rules = [](Vec, Vec) { return 0; };
  std::function<bool(Vec from, Vec to)> has_inset = [](Vec, Vec) { return false; };
};

// Sorts one row of a table, in which one cell may be of several lines. A block that is not such a
// row stays as it is.
void SortByCell(Block& block);

// Cuts a block, whose lines are sorted by level, at each gutter that the reader does not cross.
std::vector<Block> SplitIntoFlows(const Block& block, const Ground& ground);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_COLUMNS_H_
