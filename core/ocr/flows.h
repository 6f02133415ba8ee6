// Whether columns are read one after the other, as prose is, or across, as a table is.
#ifndef SKIFF_CORE_OCR_FLOWS_H_
#define SKIFF_CORE_OCR_FLOWS_H_

#include <functional>
#include <vector>

#include "columns.h"

namespace skiff::ocr {

// What the straight way between two points passes through.
struct Ground {
  std::function<int(Vec from, Vec to)> count_rules = [](Vec, Vec) { return 0; };
  std::function<bool(Vec from, Vec to)> has_inset = [](Vec, Vec) { return false; };
};

// Cuts a block, whose lines are sorted by level, at each gutter that the reader does not cross.
std::vector<Block> SplitIntoFlows(const Block& block, const Ground& ground);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_FLOWS_H_
