#include "core/document/layout/part.h"

namespace skiff::document {

void Table::Join(Rect positions) {
  const auto for_each = [&](const auto& visit) {
    for (int row = positions.top; row < positions.bottom; ++row) {
      for (int column = positions.left; column < positions.right; ++column) visit(at(row, column));
    }
  };
  bool is_free = true;
  for_each(
      [&](const Cell& cell) { is_free = is_free && cell.row_span == 1 && cell.column_span == 1; });
  if (!is_free) return;
  Cell joined{positions.height(), positions.width()};
  for_each([&](Cell& cell) {
    std::ranges::move(cell.lines, std::back_inserter(joined.lines));
    cell = {0, 0};
  });
  at(positions.top, positions.left) = std::move(joined);
}

Table::Cell& Table::Covering(int row, int column) {
  for (int top = row; top >= 0; --top) {
    for (int left = column; left >= 0; --left) {
      Cell& cell = at(top, left);
      if (top + cell.row_span > row && left + cell.column_span > column) return cell;
    }
  }
  return at(row, column);
}

void Table::Tidy(const Frame& frame) {
  // For each row and column, how many of those before it are kept.
  std::vector<int> new_row(rows + 1);
  std::vector<int> new_column(columns + 1);
  for (int i = 0; i < std::ssize(cells); ++i) {
    if (!cells[i].lines.empty()) new_row[i / columns + 1] = new_column[i % columns + 1] = 1;
  }
  for (std::vector<int>* counts : {&new_row, &new_column}) {
    for (size_t i = 1; i < counts->size(); ++i) (*counts)[i] += (*counts)[i - 1];
  }
  Table tidy(new_row.back(), new_column.back());
  for (int i = 0; i < std::ssize(cells); ++i) {
    const int row = i / columns;
    const int column = i % columns;
    const Rect positions{new_column[column], new_row[row],
                         new_column[column + cells[i].column_span],
                         new_row[row + cells[i].row_span]};
    if (positions.empty()) continue;
    tidy.Join(positions);
    Lines lines;
    for (Line& line : cells[i].lines) lines.push_back(&line);
    for (const Lines& own : frame.RowsOf(lines)) {
      for (Line* line : own)
        tidy.at(positions.top, positions.left).lines.push_back(std::move(*line));
    }
  }
  *this = std::move(tidy);
}

}  // namespace skiff::document
