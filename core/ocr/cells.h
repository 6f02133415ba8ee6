// Tables whose cells wrap, and that may have no rules to show where each row starts.
#ifndef SKIFF_CORE_OCR_CELLS_H_
#define SKIFF_CORE_OCR_CELLS_H_

#include "columns.h"

namespace skiff::ocr {

enum class Pace {
  // Their paragraphs start together, with one column waiting for another, as cells do.
  kInStep,
  // One starts anew again and again, while another is in mid-sentence.
  kApart,
  kUnclear,
};
Pace PaceOf(std::span<const Column> columns);

// The table's own rows, each cell by cell.
std::vector<Block> RecordsOf(Block table);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_CELLS_H_
