#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_RULED_TABLES_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_RULED_TABLES_H_

#include <optional>
#include <vector>

#include "core/document/layout/part.h"
#include "core/document/layout/rules.h"

namespace skiff::document {

// Rules that meet each other. Its edges are those of its rows and columns, in order.
struct Grid {
  Area area() const { return {{xs.front(), xs.back()}, {ys.front(), ys.back()}}; }

  std::vector<double> xs;
  std::vector<double> ys;
  Rules rules;
};

// Those of two columns or more, the smallest first.
std::vector<Grid> FindGrids(const Rules& rules, const Frame& frame);

// The table of the lines in a grid, unless that is a chart, or a frame around prose.
std::optional<Table> RuledTable(const Grid& grid, const Lines& lines, const Frame& frame);

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_RULED_TABLES_H_
