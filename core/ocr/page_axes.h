#ifndef SKIFF_CORE_OCR_PAGE_AXES_H_
#define SKIFF_CORE_OCR_PAGE_AXES_H_

#include <span>

#include "vision.h"

namespace skiff::ocr {

// How the rows of a page run, if it is skewed, or fans out as in a photograph.
class PageAxes {
 public:
  // Fits the axes to those of the boxes that run to the right.
  explicit PageAxes(std::span<const Box> boxes);

  // Where a point would be if the rows were level.
  Vec Straightened(Vec point) const;
  // The inverse of Straightened.
  Vec Original(Vec straightened) const;
  Vec DirectionAt(Vec point) const;

 private:
  void FitToSlopes(std::span<const Box> lines);
  void AlignRows(std::span<const Box> boxes, double uncertainty);

  // Only this box's middle and direction are used.
  Box axes_;
  // How much a row's slope grows for each pixel down the page.
  double fan_ = 0;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_PAGE_AXES_H_
