#ifndef SKIFF_CORE_OCR_DETECTOR_H_
#define SKIFF_CORE_OCR_DETECTOR_H_

#include <vector>

#include "boxes.h"
#include "resample.h"
#include "skiff/ocr.h"

namespace skiff::ocr {

// Finds the lines of a picture.
class Detector {
 public:
  Detector(const std::filesystem::path& path, const OcrOptions& options);

  // Their corners are pixels of the picture.
  std::vector<Quad> Detect(const Picture& picture, const RunOptions& options) const;

  const Model& model() const { return model_; }

 private:
  double ScaleFor(const Picture& picture) const;

  Model model_;
  Normalization normalization_;
  int min_side_;
  int max_side_;
  BoxRules rules_;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_DETECTOR_H_
