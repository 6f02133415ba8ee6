#ifndef SKIFF_CORE_OCR_DETECTOR_H_
#define SKIFF_CORE_OCR_DETECTOR_H_

#include <vector>

#include "boxes.h"
#include "skiff/ocr.h"
#include "vision.h"

namespace skiff::ocr {

// How the detector is shown a picture: at a scale, and turned so that `along` runs to the right.
struct View {
  double scale;
  Vec along = {1, 0};
};

// Finds the lines that are of a legible size at a given scale.
class Detector {
 public:
  Detector(const std::filesystem::path& path, const OcrOptions& options, Budget& budget);

  // The scale of the first look at a whole picture of this size.
  double FirstScale(Rect whole) const;
  // Whether no later look may be closer than the first.
  bool has_scale_limit() const { return has_scale_limit_; }

  // `region`, which may reach outside the picture, and the boxes are in the picture's own pixels.
  std::vector<Box> Detect(const Picture& picture, Rect region, View view,
                          const CallLimits& limits) const;

 private:
  void DetectInTile(const Picture& picture, View view, Rect tile, Rect part,
                    const CallLimits& limits, BoxFinder& finder) const;

  Model model_;
  Budget& budget_;
  Budget::Account& account_;
  int64_t bytes_per_pixel_;
  Normalization normalization_;
  int min_side_;
  int max_side_;
  bool has_scale_limit_;
  BoxRules rules_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_DETECTOR_H_
