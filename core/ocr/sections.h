#ifndef SKIFF_CORE_OCR_SECTIONS_H_
#define SKIFF_CORE_OCR_SECTIONS_H_

#include <vector>

#include "columns.h"

namespace skiff::ocr {

// Cuts rows into runs that either share a gutter, or have none. `height` is that of a usual line.
std::vector<Block> SectionsOf(const std::vector<Block>& rows, double height);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_SECTIONS_H_
