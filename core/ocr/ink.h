// What the pixels of a line say about it, with no model.
#ifndef SKIFF_CORE_OCR_INK_H_
#define SKIFF_CORE_OCR_INK_H_

#include <optional>
#include <vector>

#include "vision.h"

namespace skiff::ocr {

// The tight box of the letters that a detector's box has found, without a table's rules or the
// neighbouring lines. There is none if they do not stand out from their ground.
std::optional<Box> InkIn(const Picture& picture, const Box& box);

// For each column of an upright line, how much its levels differ, leaving out the line's margins.
std::vector<uint8_t> ColumnContrasts(const Picture& line);
// The same, for a symbolic batch of a model's inputs, which are `height` tall.
Tensor ColumnContrasts(const Tensor& input, int height, const Normalization& normalization);

// For each of those columns, whether a letter crosses it.
std::vector<bool> InkedColumns(const std::vector<uint8_t>& contrasts);

// How many lines cross a thin strip that runs through blank ground.
int CountRules(const Picture& picture, const Box& strip);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_INK_H_
