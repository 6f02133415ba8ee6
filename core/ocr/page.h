#ifndef SKIFF_CORE_OCR_PAGE_H_
#define SKIFF_CORE_OCR_PAGE_H_

#include <vector>

#include "line_reader.h"

namespace skiff::ocr {

// Where a point or a box in `whole` is, once that has been turned by quarters of a turn
// anticlockwise.
Vec Turned(Vec point, Rect whole, int quarters);
Line Turned(Line line, Rect whole, int quarters);
Picture Turned(Picture picture, int quarters);

// A picture that has been turned upright, and its lines.
struct Page {
  // The pixels at which the corners lay before the picture was turned.
  std::array<TextLine::Point, 4> CornersOf(const Box& box) const;
  bool IsRightToLeft() const;
  // A chart, an empty grid or the shadows of a photograph may be read, with some doubt, as a few
  // large characters, and a list's bullets as a colon.
  void DropPictures();

  Picture picture;
  // Anticlockwise.
  int quarters = 0;
  std::vector<Line> lines = {};
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_PAGE_H_
