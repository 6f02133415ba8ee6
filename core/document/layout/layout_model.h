#ifndef SKIFF_CORE_DOCUMENT_LAYOUT_LAYOUT_MODEL_H_
#define SKIFF_CORE_DOCUMENT_LAYOUT_LAYOUT_MODEL_H_

#include <filesystem>
#include <vector>

#include "core/document/layout/prose.h"
#include "skiff/tasks.h"

namespace skiff::document {

// A detector whose classes are the parts of a page. Thread-safe.
class LayoutModel {
 public:
  LayoutModel(const std::filesystem::path& path, const LoadOptions& options);

  // The surest first.
  std::vector<Zone> ZonesOf(const Frame& frame) const;
  void ReleaseIdleMemory() const { detector_.ReleaseIdleMemory(); }

 private:
  Detector detector_;
};

}  // namespace skiff::document

#endif  // SKIFF_CORE_DOCUMENT_LAYOUT_LAYOUT_MODEL_H_
