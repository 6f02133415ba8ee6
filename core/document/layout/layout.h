#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_LAYOUT_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_LAYOUT_H_

#include <optional>
#include <vector>

#include "core/document/layout/layout_model.h"
#include "core/document/layout/table_model.h"

namespace skiff::document {

// Finds the parts of pages. Thread-safe.
class Layout {
 public:
  explicit Layout(const DocumentOptions& options);

  // In reading order. Each word of the lines, which are those of the frame, is in exactly one.
  std::vector<Part> PartsOf(std::vector<Line> lines, const Frame& frame) const;
  void ReleaseIdleMemory() const;

 private:
  std::optional<LayoutModel> layout_model_;
  std::optional<TableModel> table_model_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_LAYOUT_H_
