// From a detector's map of probabilities to the boxes of lines, as in "Real-time Scene Text
// Detection with Differentiable Binarization" (Liao et al., 2020), and with PaddleOCR's roundings.
#ifndef SKIFF_CORE_OCR_BOXES_H_
#define SKIFF_CORE_OCR_BOXES_H_

#include <cstdint>
#include <vector>

#include "geometry.h"

namespace skiff::ocr {

struct ProbabilityMap {
  const float* row(int y) const { return data + int64_t{y} * width; }

  const float* data;
  int width;
  int height;
};

// As in OcrOptions.
struct BoxRules {
  double pixel_threshold;
  double box_threshold;
  double unclip_ratio;
  bool dilate;
};

// They may reach past the edges of the map.
std::vector<Quad> FindBoxes(const ProbabilityMap& map, const BoxRules& rules);

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_BOXES_H_
