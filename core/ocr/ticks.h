// The short strokes that float above a word's small letters, as its quotes do.
#ifndef SKIFF_CORE_OCR_TICKS_H_
#define SKIFF_CORE_OCR_TICKS_H_

#include <vector>

#include "vision.h"

namespace skiff::ocr {

struct Tick {
  // How far its more crooked half leans from the stems of the letters: to the right, for each step
  // up.
  double bend;
  // How far its weight lies above its middle, as a share of its height.
  double lift;
  // In the picture.
  Vec middle = {};
};

// Zero for what is no quote or apostrophe.
constexpr size_t TickCountOf(char32_t character) {
  if (character == '"' || character == U'“' || character == U'”') return 2;
  return character == '\'' || character == U'‘' || character == U'’' ? 1 : 0;
}

// From left to right. `line` has the usual margin, and `word` is a part of it.
std::vector<Tick> TicksOf(const Picture& picture, const Box& line, const Box& word);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_TICKS_H_
