#ifndef SKIFF_CORE_OCR_CLASSIFIER_H_
#define SKIFF_CORE_OCR_CLASSIFIER_H_

#include <span>
#include <vector>

#include "resample.h"
#include "skiff/ocr.h"

namespace skiff::ocr {

// Tells which lines are upside down.
class Classifier {
 public:
  Classifier(const std::filesystem::path& path, const OcrOptions& options);

  std::vector<bool> AreUpsideDown(std::span<const Picture> lines, const RunOptions& options) const;

  const Model& model() const { return model_; }

 private:
  Model model_;
  // These start as PP-OCRv2's, whose classifier versions 3 and 4 use too. It declares another size.
  Normalization normalization_;
  int width_ = 192;
  int height_ = 48;
  bool stretches_ = false;
  float threshold_ = 0.9F;
};

}  // namespace skiff::ocr

#endif  // SKIFF_CORE_OCR_CLASSIFIER_H_
