#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_TABLE_MODEL_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_TABLE_MODEL_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/document/layout/part.h"
#include "skiff/model.h"

namespace skiff::document {

// SLANet or one of its kin, which spells a table's structure as HTML, with a box for each cell.
// Thread-safe.
class TableModel {
 public:
  TableModel(const std::filesystem::path& path, const LoadOptions& options);

  // The table of those lines, unless the model finds no cell.
  std::optional<Table> TableOf(const Lines& lines, const Frame& frame) const;
  void ReleaseIdleMemory() const { model_.ReleaseIdleMemory(); }

 private:
  struct Cell {
    Rect positions;
    // As shares of the image's sides.
    Area place;
  };

  Tensor InputOf(const Area& area, const Frame& frame) const;
  std::vector<Cell> CellsIn(const Outputs& results) const;

  Model model_;
  std::vector<std::string> tokens_;
  int side_;
  vision::Normalization normalization_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_TABLE_MODEL_H_
