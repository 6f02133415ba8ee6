#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_PART_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_PART_H_

#include <vector>

#include "core/document/layout/frame.h"

namespace skiff::document {

struct Table {
  // Both spans are zero where another cell covers the position.
  struct Cell {
    int row_span = 1;
    int column_span = 1;
    std::vector<Line> lines = {};
  };

  Table(int rows, int columns) : rows(rows), columns(columns), cells(int64_t{rows} * columns) {}

  Cell& at(int row, int column) { return cells[int64_t{row} * columns + column]; }
  const Cell& at(int row, int column) const { return cells[int64_t{row} * columns + column]; }
  // Makes one cell of a rectangle of positions, unless that would cut into another such cell.
  void Join(Rect positions);
  // The cell that covers a position.
  Cell& Covering(int row, int column);
  // Drops the rows and columns in which no cell with text starts, and sorts each cell's lines.
  void Tidy(const Frame& frame);

  int rows;
  int columns;
  std::vector<Cell> cells;
};

// A block of a page, before its text has been put together.
struct Part {
  // A line of prose, and what parts it from the one before.
  enum class Break { kSpace, kWrap, kLine, kItem };
  struct Entry {
    Line line;
    Break before;
  };

  BlockKind kind;
  Area area;
  std::vector<Entry> entries = {};
  std::optional<Table> table = {};
  // As in DocumentPage::Block.
  int level = 0;
  // Of a paragraph: what shows whether another goes on from it.
  double type_size = 0;
  bool fills_last_row = false;
  bool is_caption = false;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_PART_H_
